#pragma once

#include <string>
#include <vector>

#include "apps/cli/report/page/sweep_data.hpp"

namespace nearside::report {

/// `warnings` go under the verdict.
std::string sweep_page(const SweepData& sweep, const std::vector<std::string>& warnings);

}  // namespace nearside::report
