#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "apps/workloads/sorting/sorted_run.hpp"
#include "platform/api/context.hpp"

namespace nearside::sorting {

/// How each of some processes sorts its part within its memory. All sizes are numbers of records.
class Plan {
 public:
  /// The least memory with which a process can merge.
  static constexpr std::uint64_t least_memory = 16;

  /// A merge reads no less than `least_block` of a run at a time, if the memory allows.
  Plan(std::uint64_t records, std::uint32_t processes, std::uint64_t memory, Bytes record_size,
       Bytes least_block);

  /// If so, each process makes one run, and keeps it in memory.
  [[nodiscard]] bool is_in_core() const { return is_in_core_; }
  [[nodiscard]] std::uint64_t run_length() const { return run_length_; }
  /// Of all the processes, at the most.
  [[nodiscard]] std::uint64_t first_runs() const { return first_runs_; }
  /// The most runs that a process merges at once, unless there are more processes than that.
  [[nodiscard]] std::uint64_t fan_in() const { return fan_in_; }
  /// In which each process merges its own runs, until all can be merged at once.
  [[nodiscard]] std::uint32_t early_merges() const { return early_merges_; }
  /// How often the data is read and written.
  [[nodiscard]] std::uint32_t passes() const { return is_in_core_ ? 1 : 2 + early_merges_; }
  /// What a merge of so many runs reads and writes at a time.
  [[nodiscard]] std::uint64_t block_for(std::uint64_t runs) const;

 private:
  bool is_in_core_;
  std::uint64_t run_length_;
  std::uint64_t merge_memory_;
  std::uint64_t largest_block_;
  std::uint64_t first_runs_ = 0;
  std::uint64_t fan_in_ = 0;
  std::uint32_t early_merges_ = 0;
};

/// The runs of one process, end to end in a file.
struct RunFile {
  std::unique_ptr<File> file;
  std::vector<Run> runs;

  void add(Run run);
};

/// The steps of an external merge sort, as one process takes them: `make_runs`, `merge_groups` for
/// each of the plan's early merges, and a last merge. Each is a stream from file to file.
class MergeSort {
 public:
  /// What it takes to put so many records in order, if each could go to any of so many places.
  using Ordering = std::function<Work(std::uint64_t records, std::uint64_t places)>;

  MergeSort(Plan plan, Bytes record_size, Ordering ordering)
      : plan_(plan), record_size_(record_size), ordering_(std::move(ordering)) {}

  [[nodiscard]] const Plan& plan() const { return plan_; }

  /// The `input` holds that share of the `list`.
  void make_runs(Context& own, File& input, const Run& list, Share share, RunFile& output) const;
  /// Merges as many neighbours at a time as the plan allows.
  void merge_groups(Context& own, const RunFile& input, RunFile& output) const;
  /// The parts may be of any process's runs. It writes from the file's `first` record on.
  Run merge_into(Context& own, const std::vector<RunPart>& parts, File& file,
                 std::uint64_t first = 0) const;
  /// Writes nothing: `consume` takes so many more of the records, and says what that costs.
  void merge_through(Context& own, const std::vector<RunPart>& parts,
                     const std::function<Work(std::uint64_t records)>& consume) const;

 private:
  [[nodiscard]] std::uint64_t records_in(const Chunk& chunk) const {
    return chunk.size.value() / record_size_.value();
  }
  /// The `rest` has what follows the merge: any further stages, and the sink.
  void stream_merge(Context& own, const std::vector<RunPart>& parts, Stream rest) const;

  Plan plan_;
  Bytes record_size_;
  Ordering ordering_;
};

}  // namespace nearside::sorting
