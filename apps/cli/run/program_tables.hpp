#pragma once

#include <string>

#include "apps/cli/run/result.hpp"

// The parts of a summary that only compiled programs have. Each is empty for other runs, and
// otherwise begins with a blank line.
namespace nearside {

/// A row for the cores of each kind of node, in each of the runs.
std::string core_table(const Json& runs);

/// The files that it wrote, and the start of what it printed. `where` follows the word "Output".
std::string program_output(const Json& result, const std::string& where = "");

}  // namespace nearside
