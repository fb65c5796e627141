#pragma once

#include <vector>

#include "apps/cli/report/page/run_result.hpp"

// The charts of one run or a few, as web/charts.js takes them.
namespace nearside::report {

Json time_chart(const std::vector<RunResult>& runs);
Json energy_chart(const std::vector<RunResult>& runs);
/// Active and idle, for each class of component that draws anything.
Json component_energy_chart(const RunResult& run, const std::string& title);
/// Of one run by equipment, and of several, each one's total.
Json power_chart(const std::vector<RunResult>& runs);
/// Of one run by operation, and of several, all of each one's requests.
Json latency_chart(const std::vector<RunResult>& runs);

}  // namespace nearside::report
