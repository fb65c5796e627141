#pragma once

#include <cstdint>

#include "platform/core/units.hpp"

namespace nearside {

/// Where a page lies in flash.
struct PageAddress {
  std::uint32_t package = 0;  ///< Among all the drive's packages.
  std::uint32_t die = 0;      ///< Within the package.
  std::uint32_t plane = 0;
  std::uint32_t row = 0;  ///< Within its block. One operation can cover one row of several planes.
};

/// The shape of a flash array.
struct Geometry {
  std::uint32_t channels = 0;
  std::uint32_t packages = 0;  ///< On each channel.
  std::uint32_t dies = 0;      ///< In each package.
  std::uint32_t planes = 0;
  std::uint32_t blocks = 0;  ///< In each plane.
  std::uint32_t pages = 0;   ///< In each block.
  Bytes page_size;

  [[nodiscard]] std::uint32_t total_packages() const { return channels * packages; }
  [[nodiscard]] std::uint32_t total_dies() const { return total_packages() * dies; }
  /// A stripe is one page of every plane.
  [[nodiscard]] std::uint32_t stripe_pages() const { return total_dies() * planes; }
  [[nodiscard]] std::uint64_t total_pages() const {
    return std::uint64_t{stripe_pages()} * blocks * pages;
  }

  /// The drive's packages are numbered channel first.
  [[nodiscard]] std::uint32_t package_index(std::uint32_t channel, std::uint32_t position) const {
    return (position * channels) + channel;
  }
};

}  // namespace nearside
