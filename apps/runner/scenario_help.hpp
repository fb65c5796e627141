#pragma once

#include "apps/runner/command_help.hpp"
#include "apps/runner/scenario.hpp"

namespace nearside {

/// With the options, which all scenarios share.
CommandHelp scenario_help(const Scenario& scenario);

}  // namespace nearside
