#pragma once

#include <string>
#include <vector>

#include "apps/cli/command/command_help.hpp"

namespace nearside::report {

CommandHelp report_help();
/// `nearside report`, with the words after it.
void report_command(const CommandHelp& help, const std::vector<std::string>& arguments);

}  // namespace nearside::report
