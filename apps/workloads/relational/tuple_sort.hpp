#pragma once

#include <vector>

#include "apps/workloads/relational/tuples.hpp"

namespace nearside {

/// What std::sort does, but by radix. It is the simulator's own shortcut: a node is charged for
/// comparisons.
void sort_tuples(std::vector<Tuple>& tuples);

}  // namespace nearside
