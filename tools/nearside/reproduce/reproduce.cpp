#include "tools/nearside/reproduce/reproduce.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <filesystem>

#include "apps/report/claims_page.hpp"
#include "apps/runner/arguments.hpp"
#include "apps/runner/exit_status.hpp"
#include "apps/runner/scenario.hpp"
#include "platform/core/output_file.hpp"
#include "platform/core/presets.hpp"
#include "platform/core/text.hpp"
#include "tools/nearside/count_options.hpp"
#include "tools/nearside/report/report_file.hpp"
#include "tools/nearside/reproduce/verdicts.hpp"
#include "tools/nearside/runs/process_pool.hpp"

namespace nearside {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

/// Those of a scenario, or with none, all.
void add_shipped(const std::string& scenario, std::vector<Experiment>& experiments) {
  for (const Preset& file : shipped_experiments()) {
    Experiment experiment = read_experiment(
        {fmt::format("configs/experiments/{}.toml", file.name), std::string(file.text)}, "");
    const auto uses_it = [&scenario](const auto& runs) {
      return runs.second.scenario() == scenario;
    };
    if (scenario.empty() || std::any_of(experiment.runs.begin(), experiment.runs.end(), uses_it)) {
      experiments.push_back(std::move(experiment));
    }
  }
}

std::vector<Experiment> choose_experiments(const std::vector<std::string>& names,
                                           const std::string& prefix) {
  std::vector<Experiment> experiments;
  if (names.empty()) add_shipped("", experiments);
  for (const std::string& name : names) {
    std::error_code error;
    if (find_scenario(name) != nullptr) {
      add_shipped(name, experiments);
    } else if (fs::exists(name, error)) {
      experiments.push_back(read_experiment(TextReader(name), fs::path(name).parent_path()));
    } else {
      throw InputError(
          {}, "there is no scenario or file called " + in_quotes(name) + "; see 'nearside list'");
    }
  }
  std::vector<Experiment> chosen;
  for (Experiment& experiment : experiments) {
    std::vector<Claim>& claims = experiment.claims;
    claims.erase(
        std::remove_if(claims.begin(), claims.end(),
                       [&prefix](const Claim& claim) { return !starts_with(claim.id, prefix); }),
        claims.end());
    if (!claims.empty()) chosen.push_back(std::move(experiment));
  }
  if (chosen.empty()) {
    throw InputError({}, prefix.empty() ? "that scenario has no published results"
                                        : "no claim's id starts with " + in_quotes(prefix));
  }
  return chosen;
}

/// Follows a dotted path that ends in a dot. A key may have dots of its own. An item of a list goes
/// by its position, from 0, or by its name.
std::optional<double> find_field(const Json& value, const std::string& path) {
  if (path.empty()) {
    if (value.is_boolean()) return value.get<bool>() ? 1 : 0;
    return value.is_number() ? std::optional(value.get<double>()) : std::nullopt;
  }
  for (const auto& member : value.items()) {
    const bool has_name = value.is_array() && member.value().contains("name");
    for (const std::string& key :
         {member.key(), has_name ? member.value().value("name", "") : member.key()}) {
      if (!starts_with(path, key + ".")) continue;
      if (const auto found = find_field(member.value(), path.substr(key.size() + 1))) return found;
    }
  }
  return std::nullopt;
}

/// A number of the result; or for "bottleneck.bus", whether the bottleneck's name ends that way, if
/// any component's does.
std::optional<double> figure_of(const Json& result, const std::string& path) {
  constexpr std::string_view question = "bottleneck.";
  if (!starts_with(path, question) || !result.contains("components"))
    return find_field(result, path + ".");
  const auto matches = [ending = "." + path.substr(question.size())](const std::string& name) {
    return name.size() + 1 >= ending.size() &&
           ("." + name).substr(name.size() + 1 - ending.size()) == ending;
  };
  for (const auto& component : result.at("components").items()) {
    if (matches(component.key())) return matches(result.at("bottleneck")) ? 1 : 0;
  }
  return std::nullopt;
}

/// One run, and where its fields go.
struct Run {
  const Experiment* experiment = nullptr;
  const std::string* name = nullptr;
  const RunSet* set = nullptr;
  std::size_t point = 0;
  Formula::Values* values = nullptr;

  void take_fields(const Outcome& outcome) const {
    tell(set->attributed(point, outcome.messages));
    if (outcome.status != 0) {
      tell(fmt::format("That was in {}, in the runs called {}, at: {}\n",
                       experiment->claims.front().id, in_quotes(*name),
                       to_text(set->coordinates(point))));
      throw ReportedFailure(outcome.status);
    }
    const Json result = Json::parse(outcome.result);
    for (const auto& [field, where] : experiment->fields) {
      if (!starts_with(field, *name + ".")) continue;
      const std::string path = field.substr(name->size() + 1);
      const std::optional<double> value = figure_of(result, path);
      if (!value) throw InputError(where, "the result has no number at " + in_quotes(path));
      Series& series = (*values)[field];
      series.resize(set->points());
      series[point] = {set->coordinates(point), *value};
    }
  }
};

/// The fields of each experiment.
std::vector<Formula::Values> simulate(const std::vector<Experiment>& experiments,
                                      const Arguments& given) {
  std::vector<Formula::Values> values(experiments.size());
  std::vector<Run> runs;
  for (std::size_t i = 0; i < experiments.size(); ++i) {
    for (const auto& [name, set] : experiments[i].runs) {
      for (std::size_t point = 0; point < set.points(); ++point)
        runs.push_back({&experiments[i], &name, &set, point, &values[i]});
    }
  }
  const auto launch = [&](std::size_t i) {
    const RunSet& set = *runs[i].set;
    Launch next{set.program(), set.arguments(runs[i].point), set.folder()};
    std::vector<std::string> changes = given.texts("set");
    for (std::string& change : changes) change.insert(0, "--set=");
    next.arguments.insert(next.arguments.begin(), changes.begin(), changes.end());
    return next;
  };
  run_simulations(runs.size(), jobs_from(given.text("jobs")), Progress::on_a_terminal, launch,
                  [&runs](std::size_t i, const Outcome& outcome) { runs[i].take_fields(outcome); });
  return values;
}

std::string page_of_claims(const std::string& document) {
  report::JudgedClaims judged;
  judged.add(Json::parse(document));
  return report::claims_page(judged);
}

}  // namespace

CommandHelp reproduce_help() {
  CommandHelp help("reproduce", "Simulate the published results, and judge each");
  help.usages = {"[SCENARIO | FILE.toml]... [OPTION]..."};
  help.description =
      "Simulates published results afresh, and judges each. By default it does all that are built "
      "in.";
  // clang-format off
  help.options.add_options()
    ("only", one_value("PREFIX"), "only the claims whose id starts with this")
    ("set", many_values("KEY=VALUE"), "change a key in every run that does not set it itself; repeatable")
    ("json", one_value("FILE"), "the verdicts with their series; - is standard output, in place of the table")
    ("report", one_value("FILE"), "an HTML page with published beside simulated")
    ("jobs", one_value("N"), "how many simulations to run at once; default: one for each core");
  // clang-format on
  add_help_option(help.options);
  help.examples = {"spu", "spu --only spu.kmeans --set ssd.read_time=25us",
                   "my-experiment.toml --json -"};
  help.exit_status =
      "0 done, even if a claim misses; 1 a run could not finish; 2 bad usage or input";
  return help;
}

void reproduce(const CommandHelp& help, const std::vector<std::string>& arguments) {
  const Arguments given(arguments, help.options);
  const std::vector<Experiment> experiments =
      choose_experiments(given.words(), given.text("only").value_or(""));
  const std::optional<std::string> json_path = given.text("json");
  std::optional<OutputFile> json;
  if (json_path) {
    for (const std::string& name : given.words()) {
      std::error_code error;
      if (fs::equivalent(name, *json_path, error))
        throw InputError(Location::named("--json " + *json_path),
                         "this would overwrite an experiment");
    }
    json.emplace(*json_path);
  }

  std::vector<std::string> other_files = given.words();
  if (json_path) other_files.push_back(*json_path);
  report::ReportFile page(given.text("report"), other_files);

  const std::vector<Formula::Values> values = simulate(experiments, given);
  std::vector<Verdict> verdicts;
  for (std::size_t i = 0; i < experiments.size(); ++i) {
    for (Verdict& verdict : judge(experiments[i], values[i]))
      verdicts.push_back(std::move(verdict));
  }
  const std::string document = verdicts_as_json(verdicts, given.texts("set"));
  if (json) json->write(document);
  page.save(page.is_wanted() ? page_of_claims(document) : "", json);
  if (!OutputFile::is_standard_output(json_path.value_or("")) && !page.takes_standard_output())
    print(verdicts_as_table(verdicts));
  page.announce();
}

}  // namespace nearside
