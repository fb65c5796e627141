#include "apps/cli/report/page/findings_page.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>

#include "apps/cli/report/page/config_section.hpp"
#include "apps/cli/report/page/page.hpp"
#include "apps/cli/report/page/verdict.hpp"
#include "apps/cli/report/page/warning_list.hpp"
#include "platform/text/text.hpp"

namespace nearside::report {
namespace {

/// Time or energy.
struct Measure {
  const char* name;
  const char* heading;
  const char* field;
  const char* unit;
};

std::vector<Measure> measures_in(const Json& findings) {
  const std::vector<std::string> names = findings.at("metrics");
  std::vector<Measure> measures;
  for (const Measure& measure :
       {Measure{"time", "Time", "time_s", "s"}, Measure{"energy", "Energy", "energy_j", "J"}}) {
    if (std::count(names.begin(), names.end(), measure.name) > 0) measures.push_back(measure);
  }
  return measures;
}

std::vector<std::string> row_of(const Json& run) {
  return {run.at("placement"), with_unit(run.at("time_s"), "s"), with_unit(run.at("energy_j"), "J"),
          run.at("bottleneck_class")};
}

/// A row for each placement of a point, or one that says why none could run.
void add_runs(PageTable& table, const std::string& setting, const Json& point) {
  if (point.contains("error")) {
    table.rows.push_back({setting, "", "", "", point.at("error")});
    return;
  }
  for (const Json& run : point.at("runs")) {
    std::vector<std::string>& row = table.rows.emplace_back(row_of(run));
    row.insert(row.begin(), setting);
  }
}

void add_warnings(WarningList& list, const std::string& setting, const Json& point) {
  if (point.contains("runs")) list.add_run(setting, point.value("warnings", Json::array()));
}

PageTable table_for_runs(const std::string& setting) {
  return {"klrrn", {setting, "Placement", "Time", "Energy", "Bottleneck"}};
}

/// A curve for each placement, and a mark wherever the best one changes.
Json crossing_chart(const Json& findings, const Measure& measure) {
  std::map<std::string, Json> curves;
  for (const Json& point : findings.at("points")) {
    for (const Json& run : point.value("runs", Json::array())) {
      curves[run.at("placement")].push_back(
          {point.at("value").get<double>(), run.at(measure.field).get<double>()});
    }
  }
  Json series = Json::array();
  for (const std::string placement : findings.at("placements"))
    series.push_back({{"name", placement}, {"points", curves[placement]}});
  std::map<double, std::string> marks;
  for (const Json& crossing : findings.at("crossings")) {
    if (crossing.at("metric") == measure.name && crossing.at("changes_best").get<bool>())
      marks[crossing.at("value")] = crossing.at("text");
  }
  const std::string key = findings.at("key");
  return {{"type", "lines"},
          {"title", fmt::format("{} against {}", measure.heading, key)},
          {"x",
           {{"name", key},
            {"unit", findings.at("unit").get<std::string>()},
            {"spans_decades", findings.at("scale") == "log"}}},
          {"y", {{"name", measure.heading}, {"unit", measure.unit}, {"spans_decades", true}}},
          {"sampled", true},
          {"marks", marks},
          {"series", series}};
}

void add_breakeven(Page& page, const Json& findings) {
  WarningList warnings;
  for (const Json& point : findings.at("points")) add_warnings(warnings, point.at("text"), point);
  warnings.show(page);
  std::vector<Json> charts;
  for (const Measure& measure : measures_in(findings))
    charts.push_back(crossing_chart(findings, measure));
  page.figures(charts);

  PageTable crossings{"lrlln", {"In", findings.at("key"), "Better below", "Better above", ""}};
  for (const Json& crossing : findings.at("crossings")) {
    crossings.rows.push_back({crossing.at("metric"), crossing.at("text"),
                              crossing.at("better_below"), crossing.at("better_above"),
                              crossing.at("remark")});
  }
  if (!crossings.rows.empty()) {
    page.section("Crossings");
    page.table(crossings);
  }
  PageTable runs = table_for_runs(findings.at("key"));
  for (const Json& point : findings.at("points")) add_runs(runs, point.at("text"), point);
  page.folded_table("Every run", runs);
}

constexpr std::array<const char*, 2> variants{"halved", "doubled"};

/// For web/tornado.js: the parameters that matter, the largest effect first.
Json tornado_chart(const Json& findings, const Measure& measure) {
  std::map<std::string, const Json*> by_key;
  for (const Json& parameter : findings.at("parameters")) by_key[parameter.at("key")] = &parameter;
  Json rows = Json::array();
  for (const std::string key : findings.at("ranking").at(measure.name)) {
    const auto found = by_key.find(key);
    if (found == by_key.end()) throw ValueError("it ranks " + in_quotes(key) + ", which it lacks");
    const Json& parameter = *found->second;
    const bool changes_best = parameter.at("changes_best").at(measure.name);
    if (!changes_best && parameter.at("effect").at(measure.name).get<double>() < least_difference)
      continue;
    Json row{{"key", key}, {"source", parameter.at("source").get<std::string>()}};
    for (const char* name : variants) {
      const Json& variant = parameter.at(name);
      if (!variant.contains("ratio")) continue;
      row[name]["ratio"] = variant.at("ratio").at(measure.name).get<double>();
      const std::string best = variant.at("best").at(measure.name);
      if (changes_best && best != findings.at("best").at(measure.name)) row[name]["instead"] = best;
    }
    rows.push_back(row);
  }
  return {{"type", "tornado"},
          {"title", fmt::format("The least {} with one value halved or doubled", measure.name)},
          {"measure", measure.heading},
          {"parameters", rows}};
}

void add_sensitivity(Page& page, const Json& findings) {
  PageTable baseline{"lrrn", {"Placement", "Time", "Energy", "Bottleneck"}};
  for (const Json& run : findings.at("baseline").at("runs")) baseline.rows.push_back(row_of(run));
  PageTable runs = table_for_runs("Change");
  WarningList warnings;
  add_warnings(warnings, "the baseline", findings.at("baseline"));

  for (const Json& parameter : findings.value("parameters", Json::array())) {
    const std::string key = parameter.at("key");

    for (const char* name : variants) {
      add_runs(runs, key + " " + name, parameter.at(name));
      add_warnings(warnings, key + " " + name, parameter.at(name));
    }
  }
  warnings.show(page);
  page.table(baseline);
  if (runs.rows.empty()) return;
  for (const Measure& measure : measures_in(findings)) {
    const Json chart = tornado_chart(findings, measure);
    page.section(measure.heading);
    if (chart.at("parameters").empty()) {
      page.paragraph("No value that was tried changes it by 1%.");
    } else {
      page.figures({chart});
    }
  }

  page.folded_table("Every run", runs);
}

}  // namespace

bool holds_findings(const Json& result) {
  return result.contains("breakeven") || result.contains("sensitivity");
}

std::string findings_page(const Json& result) try {
  const bool is_breakeven = result.contains("breakeven");
  const Json& findings = result.at(is_breakeven ? "breakeven" : "sensitivity");
  Page page(fmt::format("{} of {}", is_breakeven ? "Break-even" : "Sensitivity",
                        fmt::join(result.at("scenario").get<std::vector<std::string>>(), " ")),
            findings.at("verdict").get<std::string>());
  (is_breakeven ? add_breakeven : add_sensitivity)(page, findings);
  std::map<std::string, RunResult::Value> config;
  for (const auto& [key, value] : findings.at("values").items())
    config[key] = {value.at("text"), value.at("source"), value.at("note")};
  add_config_section(page, config);
  return page.html();
} catch (const Json::exception& error) {
  throw ValueError(cause_of(error));
}

}  // namespace nearside::report
