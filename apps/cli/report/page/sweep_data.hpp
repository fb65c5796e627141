#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "apps/cli/report/page/run_result.hpp"

namespace nearside::report {

/// The few figures that a report keeps of each of many runs, and all of the fastest.
class SweepData {
 public:
  struct Key {
    std::string name;
    std::vector<std::string> values;  ///< In the order in which they came.
  };
  struct Row {
    std::vector<std::size_t> at;  ///< For each key, which of its values.
    double time_s = 0;            ///< Of the first tenant, if there are several.
    double energy_j = 0;
    double average_w = 0;
    double peak_w = 0;
    double host_link_bytes = 0;
    std::optional<double> iops, bytes_per_s, mean_latency_s, p99_latency_s;
    std::size_t bottleneck = 0;  ///< In `bottlenecks()`.
    std::vector<std::string> warnings;
    bool is_hypothetical = false;
  };
  /// A figure of one tenant, phase or branch.
  struct Column {
    std::string unit;
    std::map<std::size_t, double> values;  ///< By row, for those that have it.
  };
  struct Failure {
    std::string point;
    std::string cause;
  };

  /// The placement is a further key, the last, unless `on` is among them.
  explicit SweepData(const std::vector<std::string>& varied);

  /// With a value for each varied key.
  void add(std::vector<std::string> values, const RunFigures& run);
  /// Must see the fastest of the runs that are added, and may see any of the others.
  void keep_if_fastest(const RunResult& run);
  void add_failure(const std::vector<std::string>& values, std::string cause);

  [[nodiscard]] const std::vector<Key>& keys() const { return keys_; }
  [[nodiscard]] std::size_t placement_key() const { return placement_key_; }
  [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }
  [[nodiscard]] const std::vector<std::string>& bottlenecks() const { return bottlenecks_; }
  /// By name, such as "p99 of web".
  [[nodiscard]] const std::map<std::string, Column>& columns() const { return columns_; }
  [[nodiscard]] bool has_hypothetical_runs() const { return hypothetical_runs_ > 0; }
  /// A hypothetical run is no choice, unless all are.
  [[nodiscard]] bool can_be_chosen(const Row& row) const {
    return !row.is_hypothetical || hypothetical_runs_ == rows_.size();
  }
  [[nodiscard]] const std::vector<Failure>& failures() const { return failures_; }
  /// One run, or none without rows.
  [[nodiscard]] const std::vector<RunResult>& fastest() const { return fastest_; }

  /// "ssd.channels=8, on=host", of the keys that have several values.
  [[nodiscard]] std::string name_of(const Row& row) const;
  /// Of the rows that can be chosen, those that no other beats in both time and energy, from the
  /// fastest on.
  [[nodiscard]] std::vector<std::size_t> pareto_front() const;
  /// For each row, the row that differs only in running on the host, if there is one.
  [[nodiscard]] std::vector<const Row*> rows_on_the_host() const;

 private:
  /// To the last row.
  void add_figure(const std::string& name, const char* unit, double value);
  void add_figures(const RunFigures::Latencies& requests);
  void add_figures_of_tenants(const RunFigures& run);

  std::vector<Key> keys_;
  std::vector<std::map<std::string, std::size_t>> indices_;  ///< Of each key's values.
  std::size_t placement_key_ = 0;
  std::vector<Row> rows_;
  std::map<std::string, Column> columns_;
  std::vector<std::string> bottlenecks_;
  std::size_t hypothetical_runs_ = 0;
  std::vector<Failure> failures_;
  std::vector<RunResult> fastest_;
};

}  // namespace nearside::report
