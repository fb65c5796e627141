#pragma once

#include <nlohmann/json.hpp>

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "apps/cli/report/page/class_totals.hpp"
#include "apps/cli/report/page/result_words.hpp"
#include "apps/cli/report/page/system_graph.hpp"

namespace nearside::report {

/// Not the ordered kind, which takes quadratic time to parse the components of a large system.
using Json = nlohmann::json;

/// What a report shows of each of many runs.
struct RunFigures {
  struct Latencies {
    std::string name;  ///< Of an operation, a tenant, a phase or a branch.
    std::uint64_t count = 0;
    double iops = 0;
    double bytes_per_s = 0;
    double mean_s = 0;
    double p50_s = 0;
    double p99_s = 0;
    double p999_s = 0;
    double max_s = 0;
    std::vector<double> percentiles_s;  ///< From the least to the greatest, in equal steps.
  };
  /// Of the requests that completed in one interval of the run.
  struct LatencySample {
    double time_s = 0;  ///< Of its middle.
    double p50_s = 0;
    double p99_s = 0;
    double max_s = 0;
  };
  struct Tenant {
    std::string name;
    std::string title;
    std::string placement;
    std::string priority;
    bool is_background = false;
    double time_s = 0;
    double energy_share = 0;
    std::optional<Latencies> requests;
    std::optional<Latencies> alone;  ///< With the drives to itself.
    std::vector<LatencySample> history;
    std::optional<Latencies> beside_first;  ///< While the first tenant was at work.
  };

  /// Throws ValueError, with the cause, for anything but the result of a run or its `excerpt_of`.
  explicit RunFigures(const Json& result);

  [[nodiscard]] const Tenant* find_tenant(const std::string& name) const;
  [[nodiscard]] bool has_several_tenants() const { return tenants.size() > 1; }
  /// A hypothetical run comes after any other.
  [[nodiscard]] bool is_faster_than(const RunFigures& other) const;

  std::string placement;
  std::vector<std::string> warnings;
  double time_s = 0;
  double program_s = 0;  ///< By which runs are compared; see `program_seconds`.
  double energy_j = 0;
  double average_w = 0;
  double peak_w = 0;
  std::optional<double> system_cost;
  std::optional<double> run_cost;
  std::string limit_name;
  bool is_hypothetical = false;
  Bytes host_link_bytes;
  std::optional<Latencies> requests;  ///< None with several tenants, which have their own.
  std::vector<Latencies> operations;
  std::vector<Latencies> branches;  ///< Of a script, if any ran side by side.
  /// The first is the one that is placed. A result of release 1.0 has none.
  std::vector<Tenant> tenants;

 private:
  void read_tenants(const Json& result);
  void read_requests(const Json& result);
};

/// Of a run, or of each in a comparison. Throws ValueError for anything else.
std::vector<RunFigures> figures_in(const Json& result);

/// The text of a result without its configuration, components and series, which are nearly all of
/// it.
std::string excerpt_of(std::string_view result);

/// What a report shows of the result of one run.
struct RunResult : RunFigures {
  struct Value {
    std::string text;
    std::string source;
    std::string note;
  };
  struct Share {
    std::string name;
    double amount = 0;
  };
  struct PowerSeries {
    std::string equipment;
    std::vector<double> watts;  ///< For each `power_interval_s`. The last ends with the run.
  };
  struct Phase {
    std::string name;
    double time_s = 0;
    double energy_j = 0;
    std::string bottleneck;  ///< In words, or empty.
  };

  /// Throws ValueError, with the cause, for anything but the result of a run.
  explicit RunResult(const Json& result);

  [[nodiscard]] const ClassTotals* find_class(const std::string& name) const;
  /// "NAND buses, 94.7% busy"
  [[nodiscard]] std::string bottleneck_in_words() const;

  std::string title;
  std::string label;  ///< What tells it from the others on its page. At first, its placement.
  /// What was run, by the name of its option or key: "workload", "seed", "tenants.web.script".
  std::map<std::string, std::string> command;
  std::string version;
  std::map<std::string, Value> config;

  double peak_window_s = 0;  ///< 0 in a result whose peak is that of an instant.
  std::string bottleneck_class;
  LimitInWords limit;
  std::string use;   ///< In words.
  std::string cost;  ///< Of the system in words, or empty.
  bool is_fast_forwarded = false;
  DecidingKeys rests_on;
  std::string host_link;
  std::vector<Share> time_split;
  std::vector<Share> energy_split;
  std::vector<ClassTotals> classes;
  std::vector<GraphPart> graph;
  double power_interval_s = 0;
  std::vector<PowerSeries> power;
  std::vector<Phase> phases;
  /// The single values and short lists of the answer and the metrics, by dotted name.
  std::vector<std::pair<std::string, std::string>> answer;

 private:
  void read_command(const Json& result);
  void read_energy(const Json& result);
  void read_phases(const Json& result);
};

/// One run, or several to be shown side by side. The first is the baseline.
struct Comparison {
  Comparison() = default;
  /// Of a run, or of --compare. Throws ValueError for anything else.
  explicit Comparison(const Json& result);

  std::vector<RunResult> runs;
  DecidingKeys rests_on;
  std::vector<std::string> warnings;  ///< With those of any run that was left out.
  std::vector<std::string> remarks;   ///< Sentences about all of them.
  /// The settings, if any, through which the runs did different work.
  std::vector<std::string> differing_work;
};

/// Whether a key or an option says what is to be done, and not what does it.
bool describes_work(const std::string& setting);

/// The cause, without the library's number for it.
std::string cause_of(const Json::exception& error);

}  // namespace nearside::report
