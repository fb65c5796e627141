#include "apps/cli/report/page/findings_page.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>

#include "apps/cli/report/page/config_section.hpp"
#include "apps/cli/report/page/page.hpp"
#include "apps/cli/report/page/verdict.hpp"
#include "apps/cli/report/page/warning_list.hpp"
#include "platform/text/text.hpp"

namespace nearside::report {
namespace {

/// Time, energy or a tenant's figure.
struct Measure {
  std::string name;
  std::string heading;
  std::string field;
  std::string unit;
  std::string best;  ///< In words.
};

std::vector<Measure> measures_in(const Json& findings) {
  const std::vector<std::string> names = findings.at("metrics");
  if (findings.contains("figure")) {
    const Json& figure = findings.at("figure");
    const std::string noun = figure.at("name");
    return {{findings.at("metrics").at(0), noun, "figure", figure.at("unit"),
             (figure.at("more_is_better").get<bool>() ? "highest " : "least ") + noun}};
  }
  std::vector<Measure> measures;
  for (const Measure& measure : {Measure{"time", "Time", "time_s", "s", "least time"},
                                 Measure{"energy", "Energy", "energy_j", "J", "least energy"}}) {
    if (std::count(names.begin(), names.end(), measure.name) > 0) measures.push_back(measure);
  }
  return measures;
}

/// The placement and its figures, after any `first` columns.
class RunTable {
 public:
  RunTable(const Json& findings, PageTable first) : table(std::move(first)) {
    table.kinds += "lrr";
    table.headings.insert(table.headings.end(), {"Placement", "Time", "Energy"});
    if (findings.contains("figure")) {
      figure_ = measures_in(findings).front();
      table.kinds += 'r';
      table.headings.push_back(figure_->heading);
    }
    table.kinds += 'n';
    table.headings.emplace_back("Bottleneck");
  }

  /// A row for each placement of a point, or one that says why none could run.
  void add(const std::vector<std::string>& first, const Json& point) {
    if (point.contains("error")) {
      std::vector<std::string>& row = table.rows.emplace_back(first);
      row.resize(table.headings.size());
      row.back() = point.at("error");
      return;
    }
    for (const Json& run : point.at("runs")) {
      std::vector<std::string>& row = table.rows.emplace_back(first);
      row.insert(row.end(), {run.at("placement").get<std::string>(),
                             with_unit(run.at("time_s"), "s"), with_unit(run.at("energy_j"), "J")});
      if (figure_) row.push_back(with_unit(run.at(figure_->field), figure_->unit.c_str()));
      row.push_back(run.at("bottleneck_class"));
    }
  }

  PageTable table;

 private:
  std::optional<Measure> figure_;
};

void add_warnings(WarningList& list, const std::string& setting, const Json& point) {
  if (point.contains("runs")) list.add_run(setting, point.value("warnings", Json::array()));
}

/// A relative one follows the tenant's figure alone.
Json limit_curve(const Json& findings) {
  const Json& limit = findings.at("limit");
  Json points = Json::array();
  for (const Json& point : findings.at("points")) {
    if (!point.contains("runs")) continue;
    const Json& run = point.at("runs").at(0);
    const double at = point.at("value");
    if (limit.contains("value")) {
      points.push_back({at, limit.at("value").get<double>()});
    } else if (run.contains("figure_alone")) {
      points.push_back(
          {at, limit.at("times_alone").get<double>() * run.at("figure_alone").get<double>()});
    }
  }
  return {{"name", "Limit"}, {"points", points}};
}

/// A curve for each placement, and a mark wherever the best one changes or one passes the limit.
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
  const bool has_limit = findings.contains("limit");
  if (has_limit) series.push_back(limit_curve(findings));
  std::map<double, std::string> marks;
  for (const Json& crossing : findings.at("crossings")) {
    if (crossing.at("metric") == measure.name &&
        (has_limit || crossing.at("changes_best").get<bool>()))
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

PageTable crossing_table(const Json& findings) {
  const bool has_limit = findings.contains("limit");
  const std::string key = findings.at("key");
  PageTable table{"lrlln",
                  {"In", key, has_limit ? "Placement" : "Better below",
                   has_limit ? "Keeps the limit" : "Better above", ""}};
  for (const Json& crossing : findings.at("crossings")) {
    table.rows.push_back({crossing.at("metric"), crossing.at("text"),
                          crossing.at(has_limit ? "placement" : "better_below"),
                          crossing.at(has_limit ? "kept" : "better_above"), crossing.at("remark")});
  }
  return table;
}

void add_breakeven(Page& page, const Json& findings) {
  WarningList warnings;
  for (const Json& point : findings.at("points")) add_warnings(warnings, point.at("text"), point);
  warnings.show(page);
  std::vector<Json> charts;
  for (const Measure& measure : measures_in(findings))
    charts.push_back(crossing_chart(findings, measure));
  page.figures(charts);

  const PageTable crossings = crossing_table(findings);
  if (!crossings.rows.empty()) {
    page.section("Crossings");
    page.table(crossings);
  }
  RunTable runs(findings, {"k", {findings.at("key").get<std::string>()}});
  for (const Json& point : findings.at("points"))
    runs.add({point.at("text").get<std::string>()}, point);
  page.folded_table("Every run", runs.table);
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
          {"title", fmt::format("The {} with one value halved or doubled", measure.best)},
          {"measure", measure.heading},
          {"parameters", rows}};
}

/// For each placement but the first, the share of the draws in which it gains at most so much.
Json gain_chart(const Json& findings, const Measure& measure) {
  const Json& draws = findings.at("draws");
  const std::string first = draws.at("standings").at(measure.name).at(0).at("placement");
  const bool more_is_better = findings.value("/figure/more_is_better"_json_pointer, false);
  std::map<std::string, std::multiset<double>> gains;
  for (const Json& point : draws.at("points")) {
    std::map<std::string, double> values;
    for (const Json& run : point.at("runs")) values[run.at("placement")] = run.at(measure.field);
    const double baseline = values[first];
    for (const auto& [placement, value] : values) {
      if (placement != first && baseline > 0 && value > 0)
        gains[placement].insert(more_is_better ? value / baseline : baseline / value);
    }
  }
  Json series = Json::array();
  for (const auto& [placement, all] : gains) {
    Json points = Json::array();
    for (const double gain : all)
      points.push_back(
          {gain, 100.0 * static_cast<double>(points.size() + 1) / static_cast<double>(all.size())});
    series.push_back({{"name", placement}, {"points", points}});
  }
  const std::string name = fmt::format("{} over {}", name_of_gain(measure.name), first);
  return {{"type", "lines"},
          {"title", "Distribution of the " + name},
          {"x", {{"name", name}, {"unit", "×"}, {"spans_decades", true}}},
          {"y", {{"name", "Draws with at most that"}, {"unit", "%"}}},
          {"marks", Json::array({{1, "no gain"}})},
          {"series", series}};
}

PageTable standing_table(const Json& draws, const Measure& measure) {
  PageTable table{"lrrrr",
                  {"Placement", "Wins", "95% confidence", measure.heading + ", and 90% interval",
                   fmt::format("Its {}, and 90% interval", name_of_gain(measure.name))}};
  for (const Json& standing : draws.at("standings").at(measure.name)) {
    const auto interval = [&standing](const char* field, const auto& in_words) {
      if (!standing.contains(field)) return std::string("–");
      const Json& ends = standing.at(field);
      return fmt::format("{} ({} to {})", in_words(ends.at("median")), in_words(ends.at("low")),
                         in_words(ends.at("high")));
    };
    table.rows.push_back(
        {standing.at("placement"), percent(standing.at("wins")),
         percent(standing.at("wins_low")) + " to " + percent(standing.at("wins_high")),
         interval("value", [&](double value) { return with_unit(value, measure.unit.c_str()); }),
         interval("gain", [](double gain) { return gain_in_words(gain, 1); })});
  }
  const double level = draws.at("level").at(measure.name);
  if (level > 0) table.rows.push_back({"Level within 1%", percent(level), "", "", ""});
  return table;
}

void add_draws(Page& page, const Json& findings) {
  const Json& draws = findings.at("draws");
  page.section("All uncertain values together");
  page.paragraph(
      fmt::format("Each of {} took {} at random from their ranges. The shares are only as good as "
                  "those ranges.",
                  counted(draws.at("count").get<std::uint64_t>(), "draw"),
                  counted(draws.at("ranges").size(), "value")));
  std::vector<Json> charts;
  for (const Measure& measure : measures_in(findings)) {
    page.table(standing_table(draws, measure));
    if (Json chart = gain_chart(findings, measure); !chart.at("series").empty())
      charts.push_back(std::move(chart));
  }
  page.figures(charts);
  PageTable ranges{"kbll", {"Key", "Source", "From", "To"}};
  for (const Json& range : draws.at("ranges"))
    ranges.rows.push_back({range.at("key"), range.at("source"), range.at("low"), range.at("high")});
  page.folded_table("The ranges", ranges);
}

void add_sensitivity(Page& page, const Json& findings) {
  RunTable baseline(findings, {"", {}});
  baseline.add({}, findings.at("baseline"));
  RunTable runs(findings, {"k", {"Change"}});
  WarningList warnings;
  add_warnings(warnings, "the baseline", findings.at("baseline"));

  for (const Json& parameter : findings.value("parameters", Json::array())) {
    const std::string key = parameter.at("key");

    for (const char* name : variants) {
      runs.add({key + " " + name}, parameter.at(name));
      add_warnings(warnings, key + " " + name, parameter.at(name));
    }
  }
  warnings.show(page);
  page.table(baseline.table);
  if (findings.contains("draws")) add_draws(page, findings);
  if (runs.table.rows.empty()) return;
  for (const Measure& measure : measures_in(findings)) {
    const Json chart = tornado_chart(findings, measure);
    page.section(measure.heading);
    if (chart.at("parameters").empty()) {
      page.paragraph("No value that was tried changes it by 1%.");
    } else {
      page.figures({chart});
    }
  }

  page.folded_table("Every run", runs.table);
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
