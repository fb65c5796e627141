#pragma once

#include <optional>
#include <string>
#include <vector>

#include "apps/cli/study/explain/draws.hpp"

namespace nearside::decision {

/// What the draws come to, in words and as JSON.
class Odds {
 public:
  /// Gains are over the first placement of the `baseline`.
  Odds(const Trial& baseline, Draws draws, std::vector<Metric> metrics);

  /// With a space before it.
  [[nodiscard]] std::string verdict() const;
  [[nodiscard]] std::string details() const;
  [[nodiscard]] Json to_json() const;

 private:
  /// The 5th, 50th and 95th percentile.
  struct Interval {
    double low = 0;
    double median = 0;
    double high = 0;
  };

  struct Standing {
    std::string placement;
    double wins = 0;  ///< The share of the draws in which it beats all others by over 1%.
    std::optional<Interval> value;
    std::optional<Interval> gain;
  };

  static std::optional<Interval> interval_of(std::vector<double> samples);
  [[nodiscard]] std::vector<Standing> standings(const Metric& metric) const;
  /// The share of the draws that no placement wins.
  [[nodiscard]] double level(const Metric& metric) const;
  [[nodiscard]] std::string table_for(const Metric& metric) const;

  Draws draws_;
  std::vector<Metric> metrics_;
  std::vector<std::string> placements_;
};

}  // namespace nearside::decision
