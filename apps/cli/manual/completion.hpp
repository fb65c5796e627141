#pragma once

#include <string>
#include <vector>

#include "apps/cli/command/command_help.hpp"

namespace nearside {

/// A script for bash that completes commands, options, keys and the names of what is built in.
std::string bash_completion(const std::vector<CommandHelp>& commands);

}  // namespace nearside
