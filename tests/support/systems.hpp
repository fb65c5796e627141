#pragma once

#include <algorithm>
#include <regex>

#include "tests/support/smartdisk.hpp"

// For tests that run any system, and change it by what a result says of it.
namespace nearside::test {

/// The JSON of `nearside run --config SYSTEM ...`, which must succeed without a warning.
inline Json run_system(Scratch& scratch, const std::string& system, const Arguments& more,
                       const Arguments& settings = {}) {
  const Arguments command =
      Arguments{"run", "--json", "-", "--config", system} + with_settings({}, settings) + more;
  const Outcome outcome = scratch.nearside(command);
  INFO(Json(command) << "\n" << outcome.err);
  REQUIRE(outcome.status == 0);
  CHECK(outcome.err.empty());
  return Json::parse(outcome.out);
}

/// Of a dotted key in a result, as text. Empty if the run does not have the key.
inline std::string value_of(const Json& result, std::string key) {
  std::replace(key.begin(), key.end(), '.', '/');
  const Json value = result.value(Json::json_pointer("/config/" + key), Json(""));
  return value.is_string() ? value.get<std::string>() : value.dump();
}

/// Settings that multiply the numbers of those of the keys that have any in the result.
inline Arguments scaled(const Json& result, const Arguments& keys, double factor) {
  static const std::regex number(R"(\d+\.?\d*(e[+-]?\d+)?)");
  Arguments settings;
  for (const std::string& key : keys) {
    std::string rest = value_of(result, key);
    std::string done;
    for (std::smatch found; std::regex_search(rest, found, number); rest = found.suffix().str())
      done += fmt::format("{}{:.10g}", found.prefix().str(), std::stod(found.str()) * factor);
    if (!done.empty()) settings.push_back(fmt::format("{}={}{}", key, done, rest));
  }
  return settings;
}

inline std::string bottleneck_class(const Json& result) {
  return result.at("components").at(result.at("bottleneck").get<std::string>()).at("class");
}

/// The keys of a result's `rests_on` that decide its "time" or its "energy".
inline Arguments deciding_keys(const Json& result, const std::string& what) {
  Arguments keys;
  for (const Json& entry : result.at("rests_on")) {
    if (entry.at("decides") == what) keys.push_back(entry.at("key"));
  }
  return keys;
}

}  // namespace nearside::test
