#include "tools/nearside/catalogue.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <vector>

#include "apps/runner/scenario.hpp"
#include "apps/workloads/registry.hpp"
#include "isa/script/commands.hpp"
#include "isa/script/definitions.hpp"
#include "models/system/system_spec.hpp"
#include "platform/core/presets.hpp"
#include "platform/core/table.hpp"
#include "platform/core/text.hpp"

namespace nearside {
namespace {

/// Its values are shown for a component or a key that is described on its own.
constexpr const char* reference_preset = "spu";

/// Every key that a system's preset can set.
const Parameters& system_keys() {
  static SystemSpec spec;
  static Overheads overheads;
  static const Parameters keys = [] {
    Parameters declared;
    spec.declare(declared);
    declared.group("overhead", overheads);
    return declared;
  }();
  return keys;
}

Config load(const std::string& name) {
  Config config;
  config.load(name);
  return config;
}

std::string describe_key(const Parameter& parameter, const Setting& setting) {
  return fmt::format("{} = {}  [{}{}{}]\n    {}. Takes {}.\n", parameter.key,
                     setting.text.empty() ? "\"\"" : setting.text, to_text(setting.source),
                     setting.note.empty() ? "" : ": ", setting.note, parameter.help,
                     parameter.accepts);
}

/// The keys that `wanted` picks, with their values in the configuration or their defaults.
template <class Predicate>
std::string describe_keys(const Parameters& keys, const Config& config, Predicate wanted) {
  std::string text;
  for (const Parameter& parameter : keys.all()) {
    const std::optional<Setting> setting = parameter.setting_in(config);
    if (setting && wanted(parameter.key)) text += describe_key(parameter, *setting);
  }
  return text;
}

std::string describe_configuration(const std::string& name, const Parameters& keys) {
  const Config config = load(name);
  // Described as a scenario would take it, so that a mistake in a file shows here too.
  Config whole = config;
  whole.add_defaults(load(reference_preset));
  static_cast<void>(keys.bind(whole, {workload_prefix, script::parameter_prefix}));
  const auto is_set = [&config](const std::string& key) {
    return config.has_system_preset() || config.find(key) != nullptr;
  };
  return fmt::format("{}{}{}\n\n{}", name, config.description().empty() ? "" : ": ",
                     config.description(), describe_keys(keys, config, is_set));
}

std::string describe_workload(const WorkloadEntry& entry) {
  const std::unique_ptr<Workload> workload = entry.make();
  Parameters keys;
  keys.group("workload", *workload);
  return fmt::format(
      "{}: {}\n\n{}", entry.name, entry.summary,
      describe_keys(keys, Config(), [](const std::string&) { return true; }) +
          describe_keys(system_keys(), load(reference_preset), [&entry](const std::string& key) {
            return key == "overhead." + std::string(entry.name);
          }));
}

std::string describe_script_language() {
  Table commands("ll");
  for (const script::Command& command : script::commands()) {
    commands.add({std::string(command.name), std::string(command.meaning)});
  }
  Table rest("ll");
  rest.add({"COMMAND ... on N cores", "Work that no more than N cores can share"});
  rest.add({"param NAME = VALUE", "A value that --set script.NAME=VALUE can change"});
  rest.add({"let NAME = VALUE", "A value worked out from others, with units: 4KiB * rows"});
  rest.add({"pipeline SIZE [from PLACE] [to PLACE] ... end", "Stages that overlap, page by page"});
  rest.add({"  COMMAND loops N [passes 10% | 8B per page]", "One stage, and what it passes on"});
  rest.add({"parallel ... end", "Runs its statements side by side"});
  rest.add({"sequence ... end", "Runs its statements in order"});
  rest.add({"phase NAME ... end", "The same, and is reported by name"});
  return "Commands, written 'COMMAND loops N instructions SIZE':\n" + commands.text() +
         "\nDefinitions and blocks:\n" + rest.text() + "\nSee docs/scripts.md.\n";
}

std::string component_of(const std::string& key) {
  return key.substr(0, key.find('.'));
}

std::vector<std::string> component_names(const Parameters& keys) {
  std::vector<std::string> names;
  for (const Parameter& parameter : keys.all()) names.push_back(component_of(parameter.key));
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

[[noreturn]] void refuse_unknown(const std::string& name, const Parameters& keys) {
  std::vector<std::string> known = component_names(keys);
  known.emplace_back("script");
  for (const Preset& preset : presets()) known.emplace_back(preset.name);
  for (const WorkloadEntry& entry : workloads()) known.emplace_back(entry.name);
  for (const Parameter& parameter : keys.all()) known.push_back(parameter.key);
  throw InputError({}, "there is no preset, file, component, key or workload called " +
                           in_quotes(name) + suggestion(name, known, "; see 'nearside list'"));
}

}  // namespace

std::string list_everything() {
  Table scenario_table("ll");
  for (const Scenario& scenario : scenarios()) {
    scenario_table.add({std::string(scenario.name), std::string(scenario.summary)});
  }
  Table systems("ll");
  Table devices("ll");
  for (const Preset& preset : presets()) {
    const std::string name(preset.name);
    (preset.is_system() ? systems : devices).add({name, load(name).description()});
  }
  Table workload_table("ll");
  for (const WorkloadEntry& entry : workloads()) {
    workload_table.add({std::string(entry.name), std::string(entry.summary)});
  }
  const Parameters& keys = system_keys();
  return fmt::format(
      "Scenarios:\n{}\nSystem presets:\n{}\nDevice presets:\n{}\nWorkloads:\n{}\nComponents:\n  "
      "{}\n\n"
      "'nearside describe NAME' gives the keys of a preset, workload or component.\n",
      scenario_table.text(), systems.text(), devices.text(), workload_table.text(),
      fmt::join(component_names(keys), ", "));
}

std::string describe(const std::string& name) {
  if (name == "script") return describe_script_language();
  if (const WorkloadEntry* entry = find_workload(name)) return describe_workload(*entry);
  const Parameters& keys = system_keys();
  if (find_preset(name) != nullptr) return describe_configuration(name, keys);
  const std::string matching =
      describe_keys(keys, load(reference_preset),
                    [&name](const std::string& key) { return starts_with(key + ".", name + "."); });
  if (!matching.empty()) {
    return fmt::format("{}, with the values of the {} preset\n\n{}", name, reference_preset,
                       matching);
  }
  std::error_code error;
  if (!std::filesystem::exists(name, error)) refuse_unknown(name, keys);
  if (std::filesystem::path(name).extension() == ".spu") {
    throw InputError(Location::named(name), "to see a script's parameters, run it with --check");
  }
  return describe_configuration(name, keys);
}

}  // namespace nearside
