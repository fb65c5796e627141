#pragma once

#include "apps/cli/run/outputs.hpp"
#include "apps/cli/run/progress.hpp"
#include "apps/cli/run/result.hpp"

namespace nearside {

/// Builds the system, runs one program on it and writes its files. Once in a process.
Json simulate(const Job& job, const PlannedRun& run, const Options& options, const RunFiles& files,
              const Stopwatch& command);

/// Builds the system and checks what only then can be. Once in a process.
void check_system(const Job& job, const Options& options);

}  // namespace nearside
