#pragma once

#include <string>
#include <utility>
#include <vector>

#include "apps/cli/run/result.hpp"

namespace nearside {

bool wears_flash(const Json& result);

/// A heading and a value for what only some runs have: wear, and the program's own figures.
std::vector<std::pair<std::string, std::string>> extras(const Json& result, bool with_wear);

/// Empty if the runs have no extras.
std::string extras_table(const Json& runs);

}  // namespace nearside
