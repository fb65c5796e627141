#pragma once

#include <cstdint>

namespace nearside::disk {

/// Consecutive logical sectors, from `begin` up to but not including `end`.
struct Sectors {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;

  [[nodiscard]] constexpr std::uint64_t size() const { return end - begin; }
  [[nodiscard]] constexpr bool empty() const { return begin == end; }
  [[nodiscard]] constexpr bool contains(std::uint64_t sector) const {
    return begin <= sector && sector < end;
  }
};

}  // namespace nearside::disk
