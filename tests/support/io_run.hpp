#pragma once

#include "tests/support/support.hpp"

namespace nearside::test {

/// The JSON of the io workload on a system. A setting without a dot is the workload's.
inline Json run_io(Scratch& scratch, const std::string& config, const Arguments& settings) {
  Arguments arguments{"run", "--config", config, "--workload", "io", "--json", "-"};
  for (const std::string& setting : settings) {
    const bool has_group = setting.find('.') < setting.find('=');
    arguments.insert(arguments.end(), {"--set", has_group ? setting : "workload." + setting});
  }
  const Outcome outcome = scratch.nearside(arguments);
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  return Json::parse(outcome.out);
}

inline double request_figure(const Json& result, const char* field) {
  return result.at("requests").at(field).get<double>();
}

inline double flash_figure(const Json& result, const char* field) {
  return result.at("flash").at(field).get<double>();
}

}  // namespace nearside::test
