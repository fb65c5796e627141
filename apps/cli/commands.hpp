#pragma once

#include <string>
#include <vector>

#include "apps/cli/command/command_help.hpp"

namespace nearside {

/// What follows a -- is a scenario's.
std::vector<std::string> words_before_divider(const CommandHelp& help,
                                              const std::vector<std::string>& words);

/// A command of the front end that is not a scenario.
struct FrontCommand {
  CommandHelp help;
  void (*run)(const CommandHelp& help, const std::vector<std::string>& arguments);
  /// Those of its arguments among which --help is its own.
  decltype(&words_before_divider) own_words = words_before_divider;
};

/// To add one, add a row. It then has its place in the help, the man page and the completion.
const std::vector<FrontCommand>& front_commands();

/// The scenarios, and then the other commands.
std::vector<CommandHelp> help_of_all_commands();

}  // namespace nearside
