#pragma once

#include <cstdint>
#include <vector>

#include "apps/workloads/share.hpp"
#include "platform/api/file.hpp"

// The real work of a merge sort. None of it takes simulated time.
namespace nearside::sorting {

using Integers = std::vector<std::int64_t>;

struct Run;

/// Some neighbours in a run.
struct RunPart {
  const Run* run = nullptr;
  Share share;
};

/// Integers in order. In a size-only run, and for other records, there is only their number.
struct Run {
  std::uint64_t count = 0;
  Integers integers;
  File* file = nullptr;     ///< Once it is stored.
  std::uint64_t first = 0;  ///< Where it starts there.

  [[nodiscard]] RunPart whole() const { return {this, {0, count}}; }
};

/// Some of the integers of a `list`, which are in any order.
Run sorted(const Run& list, Share share);
Run merge(const std::vector<RunPart>& parts);

/// A block of one of the parts of a merge.
struct MergeBlock {
  std::size_t part = 0;
  Share share;  ///< Of the part's run.
};

/// The parts in blocks of up to so many integers, in the order that their merge needs them: first a
/// block of each, and then each next one when the one before is used up.
std::vector<MergeBlock> blocks_in_order_of_need(const std::vector<RunPart>& parts,
                                                std::uint64_t block_integers);

/// Cuts all the runs at the same values, which a regular sample gives, into ranges of about the
/// same size. Equal integers can fall into neighbouring ranges, so that those are even whatever the
/// data.
class Ranges {
 public:
  /// The runs must outlive it.
  Ranges(std::vector<const Run*> runs, std::uint32_t ranges);

  [[nodiscard]] std::uint64_t samples() const { return samples_; }
  /// What each of the runs has of a range.
  [[nodiscard]] std::vector<RunPart> parts_of(std::uint32_t range) const;

 private:
  struct Sample {
    std::int64_t value = 0;
    std::size_t run = 0;
    std::uint64_t index = 0;
  };

  [[nodiscard]] std::uint64_t start_of(std::uint32_t range, std::size_t run) const;

  std::vector<const Run*> runs_;
  std::uint32_t ranges_;
  std::uint64_t samples_ = 0;
  std::vector<Sample> splitters_;  ///< Where each range starts. Empty in a size-only run.
  /// In a size-only run: where each range ends in each run.
  std::vector<std::vector<std::uint64_t>> ends_;
};

}  // namespace nearside::sorting
