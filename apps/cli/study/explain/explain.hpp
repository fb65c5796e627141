#pragma once

#include <string>
#include <vector>

#include "apps/cli/command/command_help.hpp"

namespace nearside {

CommandHelp explain_help();
/// `nearside explain`.
void explain(const CommandHelp& help, const std::vector<std::string>& arguments);

}  // namespace nearside
