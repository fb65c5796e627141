#pragma once

#include "apps/cli/run/result.hpp"

namespace nearside {

/// Adds `cost` to a result that has its time and energy, if the user has given any price.
void add_cost(Json& result, const SystemSpec& system);

}  // namespace nearside
