#pragma once

#include <string>

#include "apps/cli/report/page/run_result.hpp"

namespace nearside::report {

/// Whether it is what `breakeven` or `explain` saves.
bool holds_findings(const Json& result);

/// The page of such a result. Throws ValueError, with the cause, if it is damaged.
std::string findings_page(const Json& result);

}  // namespace nearside::report
