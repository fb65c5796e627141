#pragma once

#include <string>
#include <vector>

#include "apps/cli/command/command_help.hpp"

namespace nearside {

CommandHelp sweep_help();
/// `nearside sweep`. If a point fails it throws, once the table is written.
void sweep(const CommandHelp& help, const std::vector<std::string>& arguments);

}  // namespace nearside
