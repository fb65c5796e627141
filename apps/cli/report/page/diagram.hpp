#pragma once

#include <string>

#include "apps/cli/report/page/run_result.hpp"

namespace nearside::report {

/// The figure of a run's system, for web/diagram.js: chains of boxes and the links between them,
/// with a part for each class of component.
Json system_diagram(const RunResult& run, const std::string& title);

}  // namespace nearside::report
