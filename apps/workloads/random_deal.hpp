#pragma once

#include <cstdint>
#include <vector>

#include "platform/core/random.hpp"

namespace nearside {

/// How many items each of some parts gets, if every item goes to one at random. Size-only runs
/// deal their data so: equal parts would all end together, and often on the edge of a page.
class RandomDeal {
 public:
  /// A part's chance is in proportion to its weight, which must be above zero.
  RandomDeal(const std::vector<double>& weights, std::uint64_t seed);
  /// With the same chance for each.
  RandomDeal(std::uint64_t parts, std::uint64_t seed)
      : RandomDeal(std::vector<double>(parts, 1), seed) {}

  [[nodiscard]] std::uint64_t parts() const { return ends_.size(); }
  /// They add up to the items. It takes a time that follows the parts, and not the items.
  std::vector<std::uint64_t> counts(std::uint64_t items);

 private:
  std::vector<double> ends_;  ///< The weights, added up.
  Random random_;
};

}  // namespace nearside
