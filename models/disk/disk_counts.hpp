#pragma once

#include <cstdint>

#include "platform/core/units.hpp"

namespace nearside {

struct DiskCounts {
  std::uint64_t cache_hits = 0;    ///< Reads that were wholly in the cache.
  std::uint64_t partial_hits = 0;  ///< Reads whose start was.
  std::uint64_t cache_misses = 0;
  std::uint64_t seeks = 0;  ///< Moves to another cylinder.
  std::uint64_t spin_ups = 0;
  Bytes bytes_read;  ///< From the medium, with what was read ahead.
  Bytes bytes_written;

  DiskCounts& operator+=(const DiskCounts& other) {
    cache_hits += other.cache_hits;
    partial_hits += other.partial_hits;
    cache_misses += other.cache_misses;
    seeks += other.seeks;
    spin_ups += other.spin_ups;
    bytes_read += other.bytes_read;
    bytes_written += other.bytes_written;
    return *this;
  }
};

}  // namespace nearside
