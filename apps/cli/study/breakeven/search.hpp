#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "apps/cli/study/breakeven/crossings.hpp"
#include "apps/cli/study/key_range.hpp"
#include "apps/cli/study/study.hpp"

namespace nearside::decision {

/// Samples a range, and then closes in on every crossing that the samples show.
class Search {
 public:
  /// A crossing is found once the points on its two sides differ by `tolerance` of its value.
  /// With a `limit`, the placements cross that and not each other.
  Search(Study& study, KeyRange range, double tolerance, std::optional<Limit> limit);

  void run(std::size_t samples, const std::vector<Metric>& metrics);

  [[nodiscard]] const KeyRange& range() const { return range_; }
  [[nodiscard]] const Points& points() const { return points_; }
  /// With estimates that the key can take, and that have no more digits than are known.
  [[nodiscard]] std::vector<Crossing> crossings(const Metric& metric) const;
  /// The range, the placements, every point and the values of the other keys.
  [[nodiscard]] Json to_json() const;
  /// "Compared host and coproc at 27 values.", and any at which nothing could run.
  [[nodiscard]] std::string effort_in_words() const;

 private:
  [[nodiscard]] std::vector<Crossing> rough_crossings(const Metric& metric) const;
  void try_the_ends();
  void evaluate(const std::vector<double>& values);
  [[nodiscard]] double precision_at(double value) const;
  [[nodiscard]] bool has_refusal_within(const Crossing& crossing) const;
  [[nodiscard]] std::optional<double> next_value(const Crossing& crossing, bool bisects) const;
  [[nodiscard]] std::optional<double> next_value(const Tie& tie) const;

  Study& study_;
  KeyRange range_;
  double tolerance_;
  std::optional<Limit> limit_;
  Points points_;
};

}  // namespace nearside::decision
