#include "apps/cli/study/trial.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "apps/cli/command/exit_status.hpp"
#include "apps/cli/sweep/runs/messages.hpp"
#include "platform/core/output_file.hpp"

namespace nearside::decision {
namespace {

// Not the ordered kind, which takes quadratic time to parse many components.
using Result = nlohmann::json;

std::vector<UsedValue> values_in(const Result& run) {
  std::vector<UsedValue> values;
  const Result notes = run.value("notes", Result::object());
  for (const auto& source : run.at("sources").items()) {
    std::string path = "/config/" + source.key();
    std::replace(path.begin(), path.end(), '.', '/');
    const Result value = run.value(Result::json_pointer(path), Result());
    values.push_back({source.key(), value.is_string() ? value.get<std::string>() : value.dump(),
                      source.value().get<std::string>(), notes.value(source.key(), "")});
  }
  return values;
}

}  // namespace

const char* name_of(Metric metric) {
  return metric == Metric::time ? "time" : "energy";
}

std::string praise(Metric metric, std::size_t placements) {
  if (placements > 1) return fmt::format("are level for the least {}", name_of(metric));
  return metric == Metric::time ? "is the fastest" : "uses the least energy";
}

void Trial::add_result(const std::string& json) {
  const auto add = [this](const Result& run) {
    if (runs.empty()) {
      workload = run.value("workload", "");
      values = values_in(run);
    }
    has_hypothetical_runs |= run.contains("hypothetical");
    // Two values of --on may come to the same.
    if (std::isfinite(cost(run.at("placement").get<std::string>(), Metric::time))) return;
    const std::string bottleneck = run.at("bottleneck");
    runs.push_back({run.at("placement").get<std::string>(), run.at("time_s").get<double>(),
                    run.at("energy_j").get<double>(), bottleneck,
                    run.at("components").at(bottleneck).at("class").get<std::string>()});
  };
  const Result result = Result::parse(json);
  warnings.merge(result.value("warnings", std::set<std::string>()));
  if (!result.contains("runs")) {
    add(result);
    return;
  }
  for (const Result& run : result.at("runs")) add(run);
}

double Trial::cost(const std::string& placement, Metric metric) const {
  for (const PlacedRun& run : runs) {
    if (run.placement == placement) return run.cost(metric);
  }
  return std::numeric_limits<double>::infinity();
}

const PlacedRun& Trial::best(Metric metric) const {
  return *std::min_element(
      runs.begin(), runs.end(),
      [metric](const PlacedRun& a, const PlacedRun& b) { return a.cost(metric) < b.cost(metric); });
}

bool Trial::leads(const std::string& placement, Metric metric) const {
  return !beats(best(metric).cost(metric), cost(placement, metric));
}

std::vector<std::string> Trial::leaders(Metric metric) const {
  std::vector<std::string> found;
  for (const PlacedRun& run : runs) {
    if (leads(run.placement, metric)) found.push_back(run.placement);
  }
  return found;
}

void Trial::require(const std::string& what) const {
  if (!has_run()) {
    tell(fmt::format("{} failed:\n{}", what, messages));
    throw ReportedFailure(status);
  }
  if (status != 0)
    tell(fmt::format("{} goes on without some placements, because of this:\n", what));
  tell(messages);
}

Json Trial::to_json() const {
  if (!has_run()) return {{"error", in_one_line(messages)}};
  Json list = Json::array();
  for (const PlacedRun& run : runs) {
    list.push_back({{"placement", run.placement},
                    {"time_s", run.time_s},
                    {"energy_j", run.energy_j},
                    {"bottleneck", run.bottleneck},
                    {"bottleneck_class", run.bottleneck_class}});
  }
  Json fields{{"runs", list}, {"warnings", warnings}};
  if (!messages.empty()) fields["warning"] = in_one_line(messages);
  return fields;
}

Json Trial::values_as_json() const {
  Json all = Json::object();
  for (const UsedValue& value : values)
    all[value.key] = {{"text", value.text}, {"source", value.source}, {"note", value.note}};
  return all;
}

}  // namespace nearside::decision
