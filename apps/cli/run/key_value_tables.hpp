#pragma once

#include <string>

#include "apps/cli/run/result.hpp"

// The parts of a summary that only key-value clients have. Each is empty for other runs, and
// otherwise begins with a blank line.
namespace nearside {

/// The phases, and for a single run the histogram of its latencies and its status codes.
std::string key_value_tables(const Json& runs);

/// What the stores wrote, and their levels at the end.
std::string store_table(const Json& runs);

}  // namespace nearside
