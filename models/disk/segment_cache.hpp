#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "models/disk/sectors.hpp"

namespace nearside::disk {

/// What one segment holds.
struct Segment : Sectors {
  std::uint64_t origin = 0;  ///< Where its run began, which may since have been pushed out.
};

/// Which sectors a drive's cache holds. Each segment is a ring of consecutive sectors, and a new
/// run takes the segment that was used least recently.
class SegmentCache {
 public:
  SegmentCache(std::size_t segments, std::uint64_t segment_sectors);

  /// All of the segment that holds the sector and reaches furthest, which counts as a use of it.
  /// Empty if none does.
  Segment find(std::uint64_t sector);
  /// Extends a segment that reaches the first of them, or takes another. Returns what it holds.
  Segment add(Sectors sectors);
  /// Drops them, and what follows them in any segment that starts earlier.
  void forget(Sectors sectors);

 private:
  using Segments = std::vector<Segment>;

  Segment& use(Segments::iterator segment);

  std::size_t most_segments_;
  std::uint64_t segment_sectors_;
  Segments segments_;  ///< The most recently used first.
};

}  // namespace nearside::disk
