#pragma once

#include "apps/cli/command/command_help.hpp"
#include "apps/cli/run/scenario.hpp"

namespace nearside {

/// With the options, which all scenarios share.
CommandHelp scenario_help(const Scenario& scenario);

}  // namespace nearside
