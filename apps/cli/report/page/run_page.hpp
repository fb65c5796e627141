#pragma once

#include <string>
#include <vector>

#include "apps/cli/report/page/page.hpp"
#include "apps/cli/report/page/run_result.hpp"

namespace nearside::report {

/// The page of a run or a comparison. `warnings` go under the verdict.
std::string run_page(const Comparison& comparison, const std::vector<std::string>& warnings = {});

/// All of that page but its verdict.
void add_comparison(Page& page, const Comparison& comparison);

/// From the tenants to the configuration.
void add_run_sections(Page& page, const std::vector<RunResult>& runs);

/// "Time", or with several tenants "Time of main".
std::string name_of_time(const RunResult& run);

/// "spmv of a matrix · spu · seed 1"
std::string subject_of(const RunResult& run);

}  // namespace nearside::report
