#pragma once

#include <string>
#include <vector>

#include "models/system/system_spec.hpp"

namespace nearside::test {

/// The spu preset, with some keys set.
inline SystemSpec spu_spec(const std::vector<std::string>& assignments = {}) {
  Config config;
  config.load("spu");
  for (const std::string& assignment : assignments) config.set(assignment);
  SystemSpec spec;
  spec.choose_parts(config);
  Parameters keys;
  spec.declare(keys);
  static_cast<void>(keys.bind(config, {"overhead."}));
  return spec;
}

}  // namespace nearside::test
