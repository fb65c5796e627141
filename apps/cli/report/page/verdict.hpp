#pragma once

#include <string>
#include <vector>

#include "apps/cli/report/page/run_result.hpp"

namespace nearside::report {

/// Figures that differ by a smaller factor decide nothing.
constexpr double least_difference = 1.01;

/// What a run costs and what limits it, or which of several to choose. A hypothetical run is never
/// recommended over a real one. With several tenants, it adds what that costs the others.
std::string verdict_on(const std::vector<RunResult>& runs);

/// That there is no choice to make, because of these settings.
std::string verdict_on_different_work(std::vector<std::string> settings);

/// "on the controller" for a placement, and "with ssd.channels=8" for any other label.
std::string where_it_runs(const std::string& label);

/// Of requests, without a unit.
std::string per_second(double rate);

/// As `with_prefix`, but with a µ, which a terminal might lack.
std::string with_unit(double value, const char* unit);

/// "2.14 ms and 16 mJ"
std::string cost_in_words(double time_s, double energy_j);

/// "speed-up" for the metric `time`.
std::string name_of_gain(const std::string& metric);

/// "4.05×", or a dash where there is no ratio.
std::string gain_in_words(double baseline, double cost);

}  // namespace nearside::report
