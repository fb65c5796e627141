#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "apps/cli/study/breakeven/crossings.hpp"
#include "apps/cli/study/breakeven/key_range.hpp"
#include "apps/cli/study/study.hpp"

namespace nearside::decision {

/// Samples a range, and then closes in on every crossing that the samples show.
class Search {
 public:
  /// A crossing is found once the points on its two sides differ by `tolerance` of its value.
  Search(Study& study, KeyRange range, double tolerance);

  void run(std::size_t samples, const std::vector<Metric>& metrics);

  [[nodiscard]] const KeyRange& range() const { return range_; }
  [[nodiscard]] const Points& points() const { return points_; }
  /// With estimates that the key can take, and that have no more digits than are known.
  [[nodiscard]] std::vector<Crossing> crossings(Metric metric) const;

 private:
  void try_the_ends();
  void evaluate(const std::vector<double>& values);
  [[nodiscard]] double precision_at(double value) const;
  [[nodiscard]] bool has_refusal_within(const Crossing& crossing) const;
  [[nodiscard]] std::optional<double> next_value(const Crossing& crossing, bool bisects) const;
  [[nodiscard]] std::optional<double> next_value(const Tie& tie) const;

  Study& study_;
  KeyRange range_;
  double tolerance_;
  Points points_;
};

}  // namespace nearside::decision
