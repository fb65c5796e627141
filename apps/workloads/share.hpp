#pragma once

#include <algorithm>
#include <cstdint>

namespace nearside {

/// Some of a number of things that follow each other.
struct Share {
  std::uint64_t first = 0;
  std::uint64_t count = 0;

  [[nodiscard]] std::uint64_t end() const { return first + count; }
};

/// The `index`th of `parts` shares of the items, which differ by one at most. The first is the
/// largest.
inline Share share_of(std::uint64_t items, std::uint64_t index, std::uint64_t parts) {
  const std::uint64_t larger = items % parts;
  return {(items / parts * index) + std::min(index, larger),
          (items / parts) + (index < larger ? 1 : 0)};
}

}  // namespace nearside
