#pragma once

#include <string>
#include <vector>

#include "apps/cli/command/command_help.hpp"

namespace nearside {

CommandHelp breakeven_help();
/// `nearside breakeven`.
void find_breakeven(const CommandHelp& help, const std::vector<std::string>& arguments);

}  // namespace nearside
