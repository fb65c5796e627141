#include "apps/cli/report/page/run_charts.hpp"

#include <algorithm>
#include <functional>

namespace nearside::report {
namespace {

Json axis(const char* name, const char* unit) {
  return {{"name", name}, {"unit", unit}};
}

/// A bar for each run, made of its shares.
Json split_bars(const std::vector<RunResult>& runs, double RunResult::* total,
                std::vector<RunResult::Share> RunResult::* split) {
  Json chart{{"type", "bars"}, {"rows", "Run"}, {"series", Json::array()}};
  for (std::size_t row = 0; row < runs.size(); ++row) {
    chart["labels"].push_back(runs[row].label);
    chart["totals"].push_back(runs[row].*total);
    for (const RunResult::Share& share : runs[row].*split) {
      Json& all = chart["series"];
      const auto found = std::find_if(all.begin(), all.end(), [&share](const Json& series) {
        return series.at("name") == share.name;
      });
      Json& series = found != all.end()
                         ? *found
                         : all.emplace_back(Json{{"name", share.name},
                                                 {"values", std::vector<double>(runs.size())}});
      series["values"][row] = share.amount;
    }
  }
  return chart;
}

/// Each value holds from its point to the next, so the last is there twice.
Json power_steps(const RunResult& run, const std::string& name, const std::vector<double>& watts) {
  Json points = Json::array();
  for (std::size_t step = 0; step < watts.size(); ++step)
    points.push_back({static_cast<double>(step) * run.power_interval_s, watts[step]});
  if (!watts.empty()) points.push_back({run.time_s, watts.back()});
  return {{"name", name}, {"points", std::move(points)}};
}

Json cumulative_curve(const std::string& name, const std::vector<double>& percentiles) {
  Json points = Json::array();
  for (std::size_t step = 0; step < percentiles.size() && percentiles.size() > 1; ++step) {
    points.push_back({percentiles[step], 100 * static_cast<double>(step) /
                                             static_cast<double>(percentiles.size() - 1)});
  }
  return {{"name", name}, {"points", std::move(points)}};
}

}  // namespace

Json time_chart(const std::vector<RunResult>& runs) {
  Json chart = split_bars(runs, &RunResult::time_s, &RunResult::time_split);
  chart.update({{"title", "Time, and what it is spent on"}, {"x", axis("Time", "s")}});
  return chart;
}

Json energy_chart(const std::vector<RunResult>& runs) {
  Json chart = split_bars(runs, &RunResult::energy_j, &RunResult::energy_split);
  chart.update({{"title", "Energy, and where it is drawn"}, {"x", axis("Energy", "J")}});
  return chart;
}

Json component_energy_chart(const RunResult& run, const std::string& title) {
  std::multimap<double, const ClassTotals*, std::greater<>> by_energy;
  for (const ClassTotals& totals : run.classes) {
    if (totals.joules() > 0) by_energy.emplace(totals.joules(), &totals);
  }
  std::vector<std::string> labels;
  std::vector<double> totals;
  std::vector<double> active;
  std::vector<double> idle;
  for (const auto& [joules, of_class] : by_energy) {
    labels.push_back(of_class->name);
    totals.push_back(joules);
    active.push_back(of_class->active_joules);
    idle.push_back(of_class->idle_joules);
  }
  return {
      {"type", "bars"},
      {"title", title},
      {"x", axis("Energy", "J")},
      {"rows", "Component"},
      {"labels", labels},
      {"totals", totals},
      {"series", {{{"name", "Active"}, {"values", active}}, {{"name", "Idle"}, {"values", idle}}}}};
}

Json power_chart(const std::vector<RunResult>& runs) {
  Json series = Json::array();
  for (const RunResult& run : runs) {
    std::vector<double> total;
    for (const RunResult::PowerSeries& part : run.power) {
      if (runs.size() == 1) series.push_back(power_steps(run, part.equipment, part.watts));
      total.resize(part.watts.size());
      std::transform(total.begin(), total.end(), part.watts.begin(), total.begin(), std::plus());
    }
    if (runs.size() > 1) series.push_back(power_steps(run, run.label, total));
  }
  return {{"type", "lines"},        {"title", "Power over time"},
          {"x", axis("Time", "s")}, {"y", axis("Power", "W")},
          {"stepped", true},        {"stacked", runs.size() == 1},
          {"series", series}};
}

Json latency_chart(const std::vector<RunResult>& runs) {
  Json series = Json::array();
  for (const RunResult& run : runs) {
    if (!run.requests) continue;
    if (runs.size() > 1 || run.operations.size() == 1) {
      series.push_back(cumulative_curve(runs.size() > 1 ? run.label : run.operations[0].operation,
                                        run.requests->percentiles_s));
      continue;
    }
    for (const RunResult::Latencies& each : run.operations)
      series.push_back(cumulative_curve(each.operation, each.percentiles_s));
  }
  Json latency = axis("Latency", "s");
  latency["spans_decades"] = true;
  return {{"type", "lines"},
          {"title", "Distribution of latency"},
          {"x", latency},
          {"y", axis("Requests that take no longer", "%")},
          {"series", series}};
}

}  // namespace nearside::report
