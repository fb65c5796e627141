#pragma once

#include <nlohmann/json.hpp>

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "apps/cli/report/page/verdict.hpp"

// What `breakeven` and `explain` share.
namespace nearside::decision {

using Json = nlohmann::ordered_json;

enum class Metric : std::uint8_t { time, energy };

/// "time" or "energy".
const char* name_of(Metric metric);
/// "is the fastest" or "uses the least energy", or of several, "are level for the least time".
std::string praise(Metric metric, std::size_t placements = 1);

/// Otherwise they are level, or the other is better.
inline bool beats(double cost, double other) {
  return cost * report::least_difference < other;
}

struct PlacedRun {
  std::string placement;
  double time_s = 0;
  double energy_j = 0;
  std::string bottleneck;
  std::string bottleneck_class;

  [[nodiscard]] double cost(Metric metric) const {
    return metric == Metric::time ? time_s : energy_j;
  }
};

/// A key as a run had it.
struct UsedValue {
  std::string key;
  std::string text;
  std::string source;
  std::string note;
};

/// A scenario at one setting of its keys, on each placement.
struct Trial {
  std::vector<PlacedRun> runs;  ///< Of the placements that could run.
  int status = 0;               ///< The highest exit status.
  std::string messages;
  std::set<std::string> warnings;  ///< Those in its results.
  bool has_hypothetical_runs = false;
  std::string workload;
  std::vector<UsedValue> values;

  /// Takes the JSON of a run or of a comparison.
  void add_result(const std::string& json);

  [[nodiscard]] bool has_run() const { return !runs.empty(); }
  /// Infinite if the placement could not run.
  [[nodiscard]] double cost(const std::string& placement, Metric metric) const;
  /// Of a trial that has run.
  [[nodiscard]] const PlacedRun& best(Metric metric) const;
  /// It is the best, or level with it.
  [[nodiscard]] bool leads(const std::string& placement, Metric metric) const;
  /// All that do.
  [[nodiscard]] std::vector<std::string> leaders(Metric metric) const;

  /// Passes on its messages, and unless it has run, ends the command as the scenario ended.
  void require(const std::string& what) const;
  /// An object with `runs`, `warnings` and any `warning`, or else `error`.
  [[nodiscard]] Json to_json() const;
  /// By key, each with its `text`, `source` and `note`.
  [[nodiscard]] Json values_as_json() const;
};

}  // namespace nearside::decision
