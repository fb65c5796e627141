// Fills the declared parameters from a configuration, and says what is wrong with it.

#include <fmt/format.h>

#include <algorithm>

#include "platform/core/parameters.hpp"
#include "platform/core/presets.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

std::string unknown_key(const std::string& key, const std::vector<std::string>& known) {
  std::string hint = suggestion(key, known);
  const std::string ending = key.substr(key.rfind('.') + 1);
  std::vector<std::string> same_ending;
  for (const std::string& candidate : known) {
    if (candidate.substr(candidate.rfind('.') + 1) == ending) same_ending.push_back(candidate);
  }
  if (hint.empty() && !same_ending.empty()) {
    hint = "; did you mean " + list_in_words(same_ending) + "?";
  }
  return "unknown key " + in_quotes(key) +
         (hint.empty() ? "; 'nearside describe NAME' lists the keys of a preset or workload"
                       : hint);
}

std::string missing_keys(const std::vector<std::string>& keys) {
  std::vector<std::string> systems;
  for (const Preset& preset : presets()) {
    if (preset.is_system()) systems.push_back(fmt::format("extends = \"{}\"", preset.name));
  }
  return fmt::format(
      "the configuration has no value for {}; to start from a preset, begin the file with {}",
      a_few_of(keys), list_in_words(systems));
}

}  // namespace

std::vector<BoundValue> Parameters::bind(const Config& config,
                                         const std::vector<std::string>& foreign_prefixes) const {
  constexpr std::size_t most_errors = 50;
  std::vector<BoundValue> values;
  std::vector<InputError> errors;
  std::vector<std::string> known;
  std::vector<std::string> missing;
  for (const Parameter& parameter : parameters_) {
    known.push_back(parameter.key);
    const std::optional<Setting> setting = parameter.setting_in(config);
    if (!setting) {
      missing.push_back(parameter.key);
      continue;
    }
    try {
      parameter.fill(*setting);
    } catch (const ValueError& error) {
      errors.emplace_back(setting->value_location, parameter.key + ": " + error.what());
    }
    values.push_back({parameter.key, parameter.type, *setting});
  }
  for (const auto& entry : config.settings()) {
    const std::string& key = entry.first;
    const auto owns_key = [&key](const std::string& prefix) { return starts_with(key, prefix); };
    if (std::find(known.begin(), known.end(), key) == known.end() &&
        std::none_of(foreign_prefixes.begin(), foreign_prefixes.end(), owns_key)) {
      errors.emplace_back(entry.second.key_location, unknown_key(key, known));
      if (errors.size() >= most_errors) break;
    }
  }
  if (!missing.empty()) {
    errors.emplace_back(Location::named(config.files().empty() ? "" : config.files().front()),
                        missing_keys(missing));
  }
  if (!errors.empty()) throw InputError(errors);
  return values;
}

void refuse_settings(const Config& config, const std::vector<std::string>& keys,
                     const std::string& cause) {
  Location where;
  for (const std::string& key : keys) {
    const Setting* setting = config.find(key);
    if (setting == nullptr) continue;
    if (setting->source == Source::user) throw InputError(setting->value_location, cause);
    if (where.source.empty()) where = setting->value_location;
  }
  throw InputError(where, cause);
}

}  // namespace nearside
