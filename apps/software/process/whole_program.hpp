#pragma once

#include <memory>

#include "apps/software/process/guest_program.hpp"

namespace nearside::guest {

/// A program knows one kind of disk. Where both drives and their packages compute, its disks are
/// the drives if it is placed there, and otherwise the packages.
Machine as_program_sees(Machine machine, Placement placement);

/// A plain program runs on the first node of the placement. An active one runs on the host, and has
/// the nodes of the placement as its workers.
std::unique_ptr<Program> plan_whole_program(const Launch& launch, const Machine& machine,
                                            Placement placement, Interpretation interpret);

}  // namespace nearside::guest
