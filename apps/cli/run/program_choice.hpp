#pragma once

#include <string>
#include <vector>

#include "apps/cli/run/job.hpp"
#include "isa/script/parser.hpp"

namespace nearside {

// What is to run, and which of the configuration's keys are for it.

/// Returns the prefixes of the keys that the script takes.
std::vector<std::string> declare_script_keys(Job& job, const script::Text& text, Config& config,
                                             Parameters& keys);

/// Makes the workload, the replay or the compiled program, if there is one. Returns the prefixes of
/// the keys that it takes.
std::vector<std::string> choose_program(Job& job, const Scenario& scenario, const Options& options,
                                        Config& config, Parameters& keys);

/// The workload itself, or the two of a pair.
std::vector<Workload*> parts_of(Workload& workload);

/// One file may serve both scripts and workloads, but a --set that does nothing is a mistake.
void report_unused(const Config& config, const std::string& prefix, const std::string& reason);
/// The reason, for the keys of a kind of program that is not running.
std::string why_unused(const std::string& prefix, const Options& options);

}  // namespace nearside
