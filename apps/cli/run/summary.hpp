#pragma once

#include <string>

#include "apps/cli/run/result.hpp"

// Results as text for a terminal.
namespace nearside {

std::string summarise_run(const std::string& title, const Json& result);
std::string summarise_comparison(const std::string& title, const Json& comparison);

}  // namespace nearside
