#pragma once

#include <string>
#include <vector>

#include "apps/runner/command_help.hpp"

namespace nearside {

/// A command of the front end that is not a scenario.
struct FrontCommand {
  CommandHelp help;
  void (*run)(const CommandHelp& help, const std::vector<std::string>& arguments);
};

/// To add one, add a row. It then has its place in the help, the man page and the completion.
const std::vector<FrontCommand>& front_commands();

/// The scenarios, and then the other commands.
std::vector<CommandHelp> help_of_all_commands();

}  // namespace nearside
