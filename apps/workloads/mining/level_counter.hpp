#pragma once

#include <cstdint>
#include <vector>

#include "apps/workloads/member.hpp"
#include "apps/workloads/mining/counting_plan.hpp"
#include "apps/workloads/mining/level_search.hpp"

namespace nearside {

/// Where a node has the frequent itemsets found so far. The latest are in a buffer, which is
/// written to storage whenever it is full.
class FrequentLog {
 public:
  /// It takes the rest of the member's storage, of which others have `taken` this much at most.
  FrequentLog(Member& member, Bytes buffer, Bytes taken);

  [[nodiscard]] Bytes size() const { return size_; }

  void append(Bytes size);
  /// Reads those parts of a range that have left the buffer.
  void read(Bytes from, Bytes to) const;

 private:
  const Member& member_;
  Bytes buffer_;
  Bytes taken_;
  Extent extent_;
  Bytes size_;
  Bytes written_;  ///< Whole pages.
};

/// What comparisons in a tree or a list cost: each loads, compares and moves on.
Work work_of_steps(std::uint64_t steps, std::uint64_t parallelism);

/// The sum of every member's counts, which stand for so many words, for all of them.
std::shared_ptr<const std::vector<Count>> sum_counts(const Team& team, const Target& target,
                                                     std::vector<Count> own, std::uint64_t words);

/// One node's part in a search: it counts candidates in its records, and agrees with the others on
/// which are frequent.
class LevelCounter {
 public:
  /// The memory that it cannot do without, in pages.
  static constexpr std::uint64_t least_pages = 6;

  /// The node needs `reserved` of its memory for other things.
  LevelCounter(Member& member, OwnRecords& own, LevelSearch& search, CountingPlan counting,
               Bytes reserved);

  /// Finds the frequent itemsets with `width` items. False if there were no candidates.
  bool count(std::uint32_t width);
  /// All that was found, for the client. Only the first node has to fetch it.
  [[nodiscard]] Parcel result() const;
  /// Of the grid, in any pass.
  [[nodiscard]] std::uint32_t most_rows() const { return most_rows_; }

 private:
  using Frequent = std::vector<FrequentCandidate>;

  void count_batch(std::uint32_t width, Share batch, std::uint32_t rows, Bytes spare);
  void count_in_ring(const Team& column, const Member::Process& process) const;
  [[nodiscard]] Frequent from_all_rows(const Team& column, Frequent own, std::uint32_t width) const;

  const Member& member_;
  const Target& target_;
  OwnRecords& own_;
  LevelSearch& search_;
  CountingPlan counting_;
  Bytes working_memory_;
  Bytes log_buffer_;
  Bytes ring_buffer_;  ///< There are two, to send from and to receive in.
  Bytes largest_share_;
  FrequentLog log_;
  Bytes last_level_start_;  ///< In the log.
  std::uint32_t most_rows_ = 1;
};

}  // namespace nearside
