#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "apps/workloads/share.hpp"
#include "platform/api/waiting.hpp"

namespace nearside::sorting {

/// A merge frees them from the front as it goes.
using Integers = std::deque<std::int64_t>;

/// Integers in order. In a size-only run, and for other records, there is only their number.
struct Run {
  std::uint64_t count = 0;
  Integers integers;
  File* file = nullptr;     ///< None while it is in memory.
  std::uint64_t first = 0;  ///< Where it starts there.
};

/// How each of some processes sorts a bucket within its memory. Sizes are numbers of records.
class Plan {
 public:
  /// The least memory with which a process can merge.
  static constexpr std::uint64_t least_memory = 16;

  /// A merge reads no less than `least_block` of a run at a time, if the memory allows.
  Plan(std::uint64_t records, std::uint64_t buckets, std::uint64_t memory, Bytes record_size,
       Bytes least_block);

  [[nodiscard]] Bytes record_size() const { return record_size_; }
  [[nodiscard]] std::uint64_t records() const { return records_; }
  [[nodiscard]] std::uint64_t memory() const { return memory_; }
  [[nodiscard]] std::uint64_t mean_bucket() const { return mean_bucket_; }
  /// If so, a bucket is one run, which stays in memory unless it turns out far above the mean.
  [[nodiscard]] bool is_in_core() const { return is_in_core_; }
  /// What a process reads of its input at a time, and so the usual length of a run.
  [[nodiscard]] std::uint64_t input_block() const { return input_block_; }
  /// So many of those hold the records.
  [[nodiscard]] std::uint64_t input_blocks(std::uint64_t records) const;
  /// The most runs that a process merges at once.
  [[nodiscard]] std::uint64_t fan_in() const { return fan_in_; }
  /// What a merge of so many runs reads and writes at a time.
  [[nodiscard]] std::uint64_t block_for(std::uint64_t runs) const;

 private:
  Bytes record_size_;
  std::uint64_t records_;
  std::uint64_t memory_;
  std::uint64_t mean_bucket_;
  bool is_in_core_;
  std::uint64_t input_block_ = 0;
  std::uint64_t fan_in_ = 0;
};

/// The external merge sort of one process's bucket. It is given runs, merges them early while they
/// are too many, and then merges the rest.
class MergeSort {
 public:
  /// What it takes to put so many records in order, if each could go to any of so many places.
  using Ordering = std::function<Work(std::uint64_t records, std::uint64_t places)>;
  using CreateFile = std::function<std::unique_ptr<File>(Context&, Bytes size)>;
  using Files = std::vector<std::unique_ptr<File>>;

  MergeSort(Plan plan, Ordering ordering, CreateFile create_file)
      : plan_(plan), ordering_(std::move(ordering)), create_file_(std::move(create_file)) {}

  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] const Ordering& ordering() const { return ordering_; }
  [[nodiscard]] std::uint64_t runs() const { return runs_.size(); }
  [[nodiscard]] std::uint64_t records() const { return records_; }
  /// How often the bucket is read and written, if the next merge is the last.
  [[nodiscard]] std::uint32_t passes() const { return passes_; }

  /// Creates a file with room for so many more records of runs.
  void reserve(Context& own, std::uint64_t records);
  /// Writes a run, in a new file if the last is full. Several tasks may do so at once.
  void store(Context& own, Run run);
  /// Takes the only run, which stays in memory.
  void keep(Run run);

  [[nodiscard]] bool has_too_many_runs() const { return runs_.size() > plan_.fan_in(); }
  /// Merges as many neighbours at a time as the plan allows, into a new file.
  void merge_early(Context& own);
  /// The last merge.
  Run merge_into(Context& own, File& output);
  /// A last merge that writes nothing: `consume` takes so many more of the records, and says what
  /// that costs.
  void merge_through(Context& own, const std::function<Work(std::uint64_t records)>& consume) const;
  /// Those that merges into files have emptied, for the caller to remove.
  Files take_spent_files() { return std::exchange(spent_files_, {}); }

 private:
  [[nodiscard]] Bytes size_of(std::uint64_t records) const { return plan_.record_size() * records; }
  [[nodiscard]] std::uint64_t records_in(const Chunk& chunk) const {
    return chunk.size.value() / plan_.record_size().value();
  }
  /// It writes from the file's `first` record on.
  Run merge_to_file(Context& own, std::vector<Run> runs, File& file, std::uint64_t first) const;
  /// The `rest` has what follows the merge: any further stages, and the sink.
  void stream_merge(Context& own, const std::vector<Run>& runs, Stream rest) const;

  Plan plan_;
  Ordering ordering_;
  CreateFile create_file_;
  std::vector<Run> runs_;
  std::uint64_t records_ = 0;
  std::uint32_t passes_ = 1;
  Files files_;
  Share room_;  ///< In the last of the files.
  Files spent_files_;
  Gate storing_;
};

}  // namespace nearside::sorting
