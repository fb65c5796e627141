#pragma once

#include <string>

#include "apps/cli/run/result.hpp"

// Energy and power as a meter at the wall shows them.
namespace nearside {

/// Of one result: "9 J (2.5 mWh), on average 3 W, at the peak 4 W over 1 ms".
std::string energy_in_words(const Json& result);
/// Of one result. Empty unless it has several hosts, buffer nodes or base loads.
std::string equipment_table(const Json& result);
/// A row for each run. Where there would be a table of equipment, it has the share of each kind.
std::string power_table(const Json& runs);

}  // namespace nearside
