#pragma once

#include <filesystem>
#include <optional>

#include "apps/cli/report/page/sweep_data.hpp"
#include "apps/cli/report/saved_result.hpp"

namespace nearside::report {

/// The points that a sweep's results.csv lists, with the figures from each one's JSON. Nothing, if
/// the table is too damaged to tell.
std::optional<SweepData> read_sweep(const std::filesystem::path& table, SavedResults& results);

}  // namespace nearside::report
