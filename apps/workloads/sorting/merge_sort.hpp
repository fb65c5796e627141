#pragma once

#include <memory>

#include "apps/software/pfs/spec.hpp"
#include "apps/workloads/node_share.hpp"
#include "apps/workloads/sorting/sorted_run.hpp"
#include "apps/workloads/target.hpp"
#include "apps/workloads/workload.hpp"
#include "platform/api/program.hpp"

namespace nearside::sorting {

/// Each process sorts its part of the input into runs. A sample then gives each a range of values,
/// which it merges from the runs of all into its part of the output. The `input` is in any order.
/// It and the spec must outlive the program.
std::unique_ptr<Program> make_merge_sort(const Run& input, Mode mode, const NodeShare& share,
                                         const pfs::Spec& file_system, const Target& target);

}  // namespace nearside::sorting
