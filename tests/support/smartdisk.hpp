#pragma once

#include <string>
#include <vector>

#include "tests/support/support.hpp"

namespace nearside::test {

/// The JSON of `nearside smartdisk ...`, with each of the `settings` after a --set. It must succeed
/// without a warning.
inline Json smartdisk(Arguments arguments, const Arguments& settings = {}) {
  arguments.insert(arguments.begin(), {"smartdisk", "--json", "-"});
  arguments = with_settings(arguments, settings);
  const Outcome outcome = Scratch().nearside(arguments);
  INFO(Json(arguments) << "\n" << outcome.err);
  REQUIRE(outcome.err.empty());
  REQUIRE(outcome.status == 0);
  return Json::parse(outcome.out);
}

/// The options for host only, fully distributed and partially distributed.
inline std::vector<Arguments> every_mode() {
  return {{"--on", "host"}, {"--on", "drive"}, {"--set", "system.distribution=partial"}};
}

/// Over all components of a class.
inline double class_total(const Json& result, const std::string& name, const char* field) {
  double total = 0;
  for (const Json& component : result.at("components")) {
    if (component.at("class") == name) total += component.at(field).get<double>();
  }
  return total;
}

/// Numbers to within the tolerance, and all else exactly.
inline void check_same_rows(const Json& found, const Json& expected, double tolerance) {
  if (expected.is_number()) {
    CHECK(found.get<double>() == near(expected, tolerance));
  } else if (expected.is_array()) {
    REQUIRE(found.size() == expected.size());
    for (std::size_t i = 0; i < expected.size(); ++i)
      check_same_rows(found.at(i), expected.at(i), tolerance);
  } else {
    CHECK(found == expected);
  }
}

}  // namespace nearside::test
