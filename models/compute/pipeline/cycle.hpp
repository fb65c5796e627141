#pragma once

#include <cstddef>
#include <cstdint>

namespace nearside::pipeline {

/// A moment of a core's time, or a span of it.
using Cycle = std::uint64_t;

/// The least power of two that is `count` or more, so that a ring wraps by a mask.
constexpr std::size_t ring_size(std::size_t count) {
  std::size_t size = 1;
  while (size < count) size *= 2;
  return size;
}

/// Of a power of two, so that dividing by it is a shift.
constexpr unsigned exponent_of(std::uint64_t power) {
  unsigned exponent = 0;
  while ((power >> exponent) > 1) ++exponent;
  return exponent;
}

}  // namespace nearside::pipeline
