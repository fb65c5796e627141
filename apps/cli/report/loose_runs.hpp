#pragma once

#include <string>
#include <vector>

#include "apps/cli/report/page/run_result.hpp"

namespace nearside::report {

struct SavedRuns {
  std::string file;
  Comparison comparison;
};

/// The page of runs that were saved one by one, and are told apart by the values in which they
/// differ. A few are shown side by side, and more as a sweep.
std::string page_of_runs(std::vector<SavedRuns> saved, const std::vector<std::string>& warnings);

}  // namespace nearside::report
