#pragma once

#include <algorithm>
#include <cstdint>

#include "platform/core/units.hpp"

namespace nearside {

/// What the flash array did in a run.
struct FlashCounts {
  std::uint64_t pages_read = 0;
  std::uint64_t pages_programmed = 0;
  std::uint64_t pages_moved = 0;  ///< Of those, by garbage collection and wear levelling.
  std::uint64_t blocks_erased = 0;
  std::uint32_t least_erases = 0;  ///< Of any one block.
  std::uint32_t most_erases = 0;
  std::uint64_t suspensions = 0;
  std::uint64_t mapping_misses = 0;
  Bytes bytes_programmed;
  Bytes bytes_written;       ///< As the requests gave them.
  double share_of_life = 0;  ///< Of the most worn package, if wear is even within it.

  /// For two drives together.
  FlashCounts& operator+=(const FlashCounts& other) {
    pages_read += other.pages_read;
    pages_programmed += other.pages_programmed;
    pages_moved += other.pages_moved;
    blocks_erased += other.blocks_erased;
    least_erases = std::min(least_erases, other.least_erases);
    most_erases = std::max(most_erases, other.most_erases);
    suspensions += other.suspensions;
    mapping_misses += other.mapping_misses;
    bytes_programmed += other.bytes_programmed;
    bytes_written += other.bytes_written;
    share_of_life = std::max(share_of_life, other.share_of_life);
    return *this;
  }
};

}  // namespace nearside
