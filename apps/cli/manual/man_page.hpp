#pragma once

#include <string>
#include <vector>

#include "apps/cli/command/command_help.hpp"

namespace nearside {

constexpr const char* purpose =
    "Simulates the time and energy of computing in a host, an SSD controller, flash or a drive";

/// In the macros of man(7).
std::string man_page(const std::vector<CommandHelp>& commands);

}  // namespace nearside
