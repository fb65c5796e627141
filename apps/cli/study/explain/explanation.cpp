#include "apps/cli/study/explain/explanation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "platform/core/units.hpp"
#include "platform/text/table.hpp"
#include "platform/text/text.hpp"

namespace nearside::decision {
namespace {

/// Nothing if there are no names.
std::string paragraph_of(const std::string& heading, const std::vector<std::string>& names) {
  constexpr std::size_t width = 100;
  if (names.empty()) return "";
  std::string text = heading + ":";
  std::size_t line_start = 0;
  for (const std::string& name : names) {
    if (text.size() - line_start + name.size() + 2 > width) {
      line_start = text.size() + 1;
      text += "\n ";
    }
    text += " " + name + (&name == &names.back() ? "\n" : ",");
  }
  return text;
}

}  // namespace

std::vector<std::string> Explanation::deciding(bool uncertain) const {
  std::multimap<double, std::string> by_regret;
  for (const Sensitivity& each : sensitivities) {
    double regret = 1;
    for (const Metric& metric : metrics) regret = std::max(regret, each.regret(baseline, metric));
    if (regret > 1 && each.factor.is_uncertain() == uncertain)
      by_regret.emplace(-regret, each.factor.name);
  }
  std::vector<std::string> names;
  names.reserve(by_regret.size());
  for (const auto& entry : by_regret) names.push_back(entry.second);
  return names;
}

bool Explanation::has_effect(const Sensitivity& each, const Metric& metric) const {
  return each.effect(baseline, metric) >= report::least_difference || each.upsets(baseline, metric);
}

std::string Explanation::winners() const {
  std::vector<std::string> clauses;
  std::vector<std::string> last;
  for (const Metric& metric : metrics) {
    const std::vector<std::string> best = baseline.leaders(metric);
    clauses.push_back((best == last ? "" : list_in_words(best, "and") + " ") +
                      metric.praise(best.size()));
    last = best;
  }
  return list_in_words(clauses, "and");
}

std::string Explanation::what_is_at_risk(bool uncertain) const {
  std::vector<Metric> at_risk;
  for (const Metric& metric : metrics) {
    const auto upsets = [&](const Sensitivity& each) {
      return each.factor.is_uncertain() == uncertain && each.upsets(baseline, metric);
    };
    if (std::any_of(sensitivities.begin(), sensitivities.end(), upsets)) at_risk.push_back(metric);
  }
  return at_risk == metrics ? "that" : fmt::format("the choice for {}", at_risk.at(0).noun);
}

std::string Explanation::sources_of(const std::vector<std::string>& names) const {
  std::set<std::string> sources;
  for (const Sensitivity& each : sensitivities) {
    if (std::count(names.begin(), names.end(), each.factor.name) > 0)
      sources.insert(each.factor.source);
  }
  return list_in_words({sources.begin(), sources.end()});
}

std::string Explanation::strongest() const {
  std::vector<std::string> clauses;
  for (const Metric& metric : metrics) {
    const Sensitivity& first = *ranked(sensitivities, baseline, metric).front();
    clauses.push_back(has_effect(first, metric)
                          ? fmt::format("the {} depends most on {}", metric.noun, first.factor.name)
                          : fmt::format("no value tried changes the {} by 1%", metric.noun));
  }
  return list_in_words(clauses, "and");
}

std::string Explanation::verdict() const {
  const auto tried = std::count_if(sensitivities.begin(), sensitivities.end(),
                                   [](const Sensitivity& each) { return each.has_run(); });
  if (tried == 0) return "None of the values could be halved or doubled.";
  const std::vector<std::string> uncertain = deciding(true);
  const std::vector<std::string> certain = deciding(false);
  if (!uncertain.empty()) {
    return fmt::format("Of the placements, {}, but {} depends on {}, which {} only {}.", winners(),
                       what_is_at_risk(true), a_few_of(uncertain),
                       uncertain.size() == 1 ? "is" : "are", sources_of(uncertain));
  }
  if (!certain.empty()) {
    return fmt::format(
        "Of the placements, {}; {} depends on {}, but on no assumed or fitted value that was "
        "tried.",
        winners(), what_is_at_risk(false), a_few_of(certain));
  }
  if (baseline.runs.size() == 1)
    return fmt::format("Run only on {}, {}.", baseline.runs.front().placement, strongest());
  const auto doubtful = std::count_if(
      sensitivities.begin(), sensitivities.end(),
      [](const Sensitivity& each) { return each.has_run() && each.factor.is_uncertain(); });
  return fmt::format(
      "Of the placements, {}, and no value changes that when halved or doubled ({} tried, {} of "
      "them assumed or fitted).",
      winners(), tried, doubtful);
}

std::string Explanation::table_for(const Metric& metric) const {
  Table table("lrlrrl");
  table.add({"Key", "Value", "Source", "Halved", "Doubled",
             baseline.runs.size() > 1 ? "Best instead" : ""});
  bool has_rows = false;
  for (const Sensitivity* each : ranked(sensitivities, baseline, metric)) {
    if (!has_effect(*each, metric)) continue;
    std::vector<std::string> row{each->factor.name, values_in_words(each->factor.times(1)),
                                 each->factor.source};
    std::vector<std::string> upsets;
    for (const Variant& variant : each->variants) {
      row.push_back(
          variant.trial.has_run() ? fmt::format("{:.2f}x", variant.ratio(baseline, metric)) : "-");
      if (variant.upsets(baseline, metric))
        upsets.push_back(variant.trial.best(metric).placement + " if " + variant.name);
    }
    row.push_back(list_in_words(upsets, "and"));
    table.add(row);
    has_rows = true;
  }
  const PlacedRun& best = baseline.best(metric);
  return fmt::format("\nThe {} is {}, on {}.{}", metric.best_in_words(),
                     with_prefix(best.value(metric), metric.unit.c_str()), best.placement,
                     has_rows ? " It changes by:\n" + table.text() : "\n");
}

std::string Explanation::details() const {
  std::string text;
  for (const Metric& metric : metrics) text += table_for(metric);
  std::vector<std::string> idle;
  std::array<std::vector<std::string>, 2> refused;
  for (const Sensitivity& each : sensitivities) {
    const auto matters = [&](const Metric& metric) { return has_effect(each, metric); };
    if (each.has_run() && std::none_of(metrics.begin(), metrics.end(), matters))
      idle.push_back(each.factor.name);
    for (std::size_t side = 0; side < refused.size(); ++side) {
      if (!each.variants.at(side).trial.has_run()) refused.at(side).push_back(each.factor.name);
    }
  }
  const std::string notes = paragraph_of("Under 1%", idle) +
                            paragraph_of("Cannot be halved", refused[0]) +
                            paragraph_of("Cannot be doubled", refused[1]);
  return notes.empty() ? text : text + "\n" + notes;
}

Json Explanation::to_json() const {
  Json fields{{"baseline", baseline.to_json()},
              {"depends_on_uncertain", deciding(true)},
              {"depends_on_other", deciding(false)}};
  for (const Metric& metric : metrics) {
    fields["best"][metric.name] = baseline.best(metric).placement;
    for (const Sensitivity* each : ranked(sensitivities, baseline, metric))
      fields["ranking"][metric.name].push_back(each->factor.name);
  }
  for (const Sensitivity& each : sensitivities) {
    Json entry{{"key", each.factor.name},
               {"text", values_in_words(each.factor.times(1))},
               {"source", each.factor.source}};
    for (const Metric& metric : metrics) {
      entry["effect"][metric.name] = each.effect(baseline, metric);
      entry["changes_best"][metric.name] = each.upsets(baseline, metric);
    }
    for (const Variant& variant : each.variants) {
      Json point;
      for (const auto& [key, value] : variant.changes) point["set"][key] = value;
      point.update(variant.trial.to_json());
      for (const Metric& metric : metrics) {
        if (!variant.trial.has_run()) continue;
        point["best"][metric.name] = variant.trial.best(metric).placement;
        point["ratio"][metric.name] = variant.ratio(baseline, metric);
      }
      entry[variant.name] = point;
    }
    fields["parameters"].push_back(entry);
  }
  fields["values"] = baseline.values_as_json();
  return fields;
}

}  // namespace nearside::decision
