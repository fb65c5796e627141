#include "apps/cli/report/loose_runs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "apps/cli/report/page/run_page.hpp"
#include "apps/cli/report/page/sweep_page.hpp"

namespace nearside::report {
namespace {

using Settings = std::map<std::string, std::string>;

/// Charts have as many colours.
constexpr std::size_t most_side_by_side = 8;

Settings settings_of(const RunResult& run, bool with_config) {
  Settings settings = run.command;
  if (with_config) {
    for (const auto& [key, value] : run.config) settings[key] = value.text;
  }
  return settings;
}

/// For each file, the settings that are not the same in all.
std::vector<Settings> differences(const std::vector<SavedRuns>& saved, bool with_config) {
  std::vector<Settings> all;
  std::map<std::string, std::map<std::string, std::size_t>> uses;
  for (const SavedRuns& each : saved) {
    all.push_back(settings_of(each.comparison.runs.front(), with_config));
    for (const auto& [key, value] : all.back()) ++uses[key][value];
  }
  for (const auto& [key, values] : uses) {
    for (Settings& settings : all) {
      if (values.begin()->second == saved.size()) {
        settings.erase(key);
      } else {
        settings.emplace(key, "none");
      }
    }
  }
  return all;
}

/// At most `most_keys` that tell the files apart: their values, or only their options, since two
/// presets differ in dozens of values, or else their names.
std::vector<Settings> names_for(const std::vector<SavedRuns>& saved, std::size_t most_keys) {
  for (const bool with_config : {true, false}) {
    std::vector<Settings> names = differences(saved, with_config);
    std::set<std::pair<Settings, std::string>> seen;
    bool are_distinct = true;
    for (std::size_t file = 0; file < saved.size(); ++file) {
      for (const RunResult& run : saved[file].comparison.runs)
        are_distinct &= seen.emplace(names[file], run.placement).second;
    }
    if (are_distinct && names.front().size() <= most_keys) return names;
  }
  std::vector<Settings> names;
  names.reserve(saved.size());
  for (const SavedRuns& each : saved) names.push_back({{"file", each.file}});
  return names;
}

std::string as_sweep(const std::vector<SavedRuns>& saved,
                     const std::vector<std::string>& warnings) {
  const std::vector<Settings> names = names_for(saved, 6);
  std::vector<std::string> keys;
  for (const auto& setting : names.front()) keys.push_back(setting.first);
  SweepData sweep(keys);
  for (std::size_t file = 0; file < saved.size(); ++file) {
    std::vector<std::string> values;
    for (const auto& setting : names[file]) values.push_back(setting.second);
    for (const RunResult& run : saved[file].comparison.runs) {
      sweep.add(values, run);
      sweep.keep_if_fastest(run);
    }
  }
  return sweep_page(sweep, warnings);
}

void add_caveats(Comparison& all, const Comparison& one) {
  all.warnings.insert(all.warnings.end(), one.warnings.begin(), one.warnings.end());
  for (const DecidingKey& key : one.rests_on) {
    if (std::count(all.rests_on.begin(), all.rests_on.end(), key) == 0) all.rests_on.push_back(key);
  }
}

}  // namespace

std::string page_of_runs(std::vector<SavedRuns> saved, const std::vector<std::string>& warnings) {
  if (saved.size() == 1) return run_page(saved.front().comparison, warnings);
  std::size_t runs = 0;
  std::set<std::string> placements;
  for (const SavedRuns& each : saved) {
    runs += each.comparison.runs.size();
    for (const RunResult& run : each.comparison.runs) placements.insert(run.placement);
  }
  if (runs > most_side_by_side) return as_sweep(saved, warnings);

  const std::vector<Settings> names = names_for(saved, 2);
  Comparison all;
  const std::vector<Settings> differing = differences(saved, true);
  for (const auto& setting : differing.front()) {
    if (describes_work(setting.first)) all.differing_work.push_back(setting.first);
  }
  for (std::size_t file = 0; file < saved.size(); ++file) {
    add_caveats(all, saved[file].comparison);
    for (RunResult& run : saved[file].comparison.runs) {
      std::vector<std::string> parts;
      for (const auto& [key, value] : names[file])
        parts.push_back(fmt::format("{}={}", key, value));
      if (!parts.empty() && placements.size() > 1) parts.push_back("on=" + run.placement);
      if (!parts.empty()) run.label = fmt::format("{}", fmt::join(parts, ", "));
      all.runs.push_back(std::move(run));
    }
  }
  // The others are measured against the first, and among placements that is the host.
  const auto host = std::find_if(all.runs.begin(), all.runs.end(),
                                 [](const RunResult& run) { return run.label == "host"; });
  if (host != all.runs.end()) std::rotate(all.runs.begin(), host, host + 1);
  return run_page(all, warnings);
}

}  // namespace nearside::report
