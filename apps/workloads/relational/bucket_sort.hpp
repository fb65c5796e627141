#pragma once

#include <string>
#include <vector>

#include "apps/workloads/relational/redistribute.hpp"

namespace nearside {

/// The phases of `bucket_sort`.
inline const std::vector<std::string> sort_phases{"sample", "redistribute", "sort", "merge"};

/// Sorts the tuples of all members, out of core. A sample sets the bounds of a bucket for each
/// worker; the tuples are redistributed; each worker puts its bucket through a `MergeSort`.
/// Its step gets the bucket in order, and the buckets are in the order of the workers.
/// The input's buffer may be one of `buffers_in_memory`.
void bucket_sort(Member& member, const Workers& workers, Spool input, const TupleStep& step);

}  // namespace nearside
