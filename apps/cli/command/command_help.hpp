#pragma once

#include <string>
#include <vector>

#include "apps/cli/command/arguments.hpp"

namespace nearside {

/// All that is said of a command. Its --help, the man page and the shell's completion are made from
/// this, and its words are read against the same options.
struct CommandHelp {
  std::string name;
  std::string summary;              ///< For the list of commands.
  std::vector<std::string> usages;  ///< What may follow the name.
  std::string description;          ///< Lines of at most `help_width`.
  boost::program_options::options_description options;
  std::vector<std::string> examples;  ///< What follows the name.
  std::string exit_status = "0 done, 2 bad usage or input";

  CommandHelp(std::string command, std::string in_a_line,
              const std::string& options_title = "Options");

  /// What --help prints.
  [[nodiscard]] std::string text() const;
};

/// Adds --help, which every command has last.
void add_help_option(boost::program_options::options_description& options);

}  // namespace nearside
