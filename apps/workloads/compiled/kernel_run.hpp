#pragma once

#include <memory>
#include <string_view>

#include "apps/software/process/guest_program.hpp"
#include "apps/workloads/target.hpp"

namespace nearside {

/// Streams the input through a kernel's `process` on every core of the placement, and merges their
/// results. Throws InputError if storage cannot hold the input. The launch and the input must
/// outlive the program.
std::unique_ptr<Program> plan_kernel(const guest::Launch& launch, std::string_view input,
                                     const Target& target, guest::Interpretation interpret);

}  // namespace nearside
