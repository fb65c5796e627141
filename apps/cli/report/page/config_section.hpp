#pragma once

#include <map>
#include <string>
#include <vector>

#include "apps/cli/report/page/page.hpp"
#include "apps/cli/report/page/run_result.hpp"

namespace nearside::report {

/// Every value with its source. One that differs between the runs has a row for each.
void add_config_section(Page& page, const std::vector<RunResult>& runs);
void add_config_section(Page& page, const std::map<std::string, RunResult::Value>& config);

}  // namespace nearside::report
