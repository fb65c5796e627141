#pragma once

#include <string>
#include <vector>

#include "apps/cli/command/command_help.hpp"

namespace nearside {

std::vector<std::string> import_format_names();

CommandHelp import_help();
/// `nearside import FORMAT FILE`: prints another simulator's device as a whole system.
void import_device(const CommandHelp& help, const std::vector<std::string>& arguments);

}  // namespace nearside
