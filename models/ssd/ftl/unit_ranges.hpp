#pragma once

#include <algorithm>
#include <iterator>
#include <map>

#include "models/ssd/ftl/ftl_layout.hpp"

namespace nearside {

/// A set of units that takes memory for each stretch of them, however long.
class UnitRanges {
 public:
  [[nodiscard]] bool contains(Unit unit) const {
    const auto after = ends_.upper_bound(unit);
    return after != ends_.begin() && unit < std::prev(after)->second;
  }

  /// Those from `first` up to `end`.
  void add(Unit first, Unit end) {
    for (auto after = ends_.upper_bound(end);
         after != ends_.begin() && std::prev(after)->second >= first;
         ends_.erase(std::prev(after))) {
      first = std::min(first, std::prev(after)->first);
      end = std::max(end, std::prev(after)->second);
    }
    ends_.emplace(first, end);
  }

 private:
  std::map<Unit, Unit> ends_;  ///< By where each begins.
};

}  // namespace nearside
