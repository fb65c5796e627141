#pragma once

#include <cstdint>

#include "apps/datasets/edge_list.hpp"
#include "platform/core/parameters.hpp"

namespace nearside {

/// The Graph500 benchmark's generator. Each bit of an edge's two ends is drawn as a pair.
struct KroneckerGenerator {
  static constexpr double both_zero = 0.57;
  static constexpr double only_one = 0.19;  ///< For each of the two ends.
  static constexpr double both_one = 0.05;

  std::uint32_t scale = 0;
  std::uint32_t edge_factor = 0;

  void declare(Parameters& keys);
  [[nodiscard]] std::uint64_t vertices() const { return std::uint64_t{1} << scale; }
  [[nodiscard]] std::uint64_t edges() const { return vertices() * edge_factor; }

  /// The ids are shuffled, but for 0, the best-connected vertex, so that a search from the default
  /// root is much the same whatever the seed. Throws ValueError if the graph is too large to keep.
  [[nodiscard]] EdgeList generate(std::uint64_t seed) const;
};

}  // namespace nearside
