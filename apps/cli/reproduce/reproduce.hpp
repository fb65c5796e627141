#pragma once

#include <string>
#include <vector>

#include "apps/cli/command/command_help.hpp"

namespace nearside {

CommandHelp reproduce_help();
/// `nearside reproduce`. A claim that misses is a result, and no failure.
void reproduce(const CommandHelp& help, const std::vector<std::string>& arguments);

}  // namespace nearside
