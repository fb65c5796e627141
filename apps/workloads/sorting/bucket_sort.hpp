#pragma once

#include <functional>

#include "apps/workloads/sorting/batch.hpp"
#include "apps/workloads/sorting/merge_sort.hpp"

namespace nearside::sorting {

/// What one process brings to a bucket sort. A `Record` is an integer or a Tuple.
template <class Record>
struct Unsorted {
  const Batch<Record>& list;
  Share share;  ///< Its own records in the list.
  File& file;   ///< Holds that share.
  /// The real work of sorting some of its bucket.
  std::function<Run(Pile<Record>)> make_run;
  /// The node that finds each record's bucket.
  NodeId partitioner;
  /// Its sample was set aside as the records were made, so nothing is read for it.
  bool has_sample = false;
  /// The steps are reported as the phases "sample", "redistribute" and "sort".
  bool has_phases = false;
};

/// The distributed sort, up to its merges. Every process of the team calls it. A sample sets the
/// bounds of a bucket for each worker. Then, a block at a time, the records are read and sent to
/// their buckets, and what arrives is sorted into a run of the process's `bucket`. The buckets are
/// in the order of the workers.
template <class Record>
void sort_into_buckets(Context& own, const Team& team, const Workers& workers,
                       const Unsorted<Record>& input, MergeSort& bucket);

}  // namespace nearside::sorting
