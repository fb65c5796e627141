#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "apps/cli/run/scenario.hpp"
#include "platform/sim/trace_selection.hpp"

namespace nearside {

/// A scenario's command line.
struct Options {
  std::optional<std::string> config;
  std::optional<std::string> calibration;
  std::vector<std::string> assignments;
  std::optional<std::string> script;
  std::optional<std::string> workload;
  std::optional<std::string> program;
  std::vector<std::string> program_arguments;
  std::optional<std::string> input;
  std::vector<std::string> traces;
  std::optional<std::string> format;
  std::optional<std::string> placement;
  std::optional<std::string> data;
  bool compare = false;
  bool alone = false;  ///< Each tenant but the first also runs by itself.
  bool check = false;
  bool fast_forward = false;
  std::uint64_t seed = 1;
  bool has_own_workloads = false;  ///< The scenario is a user's, and adds some.

  std::optional<std::string> output;
  std::optional<std::string> json;
  std::optional<std::string> csv;
  std::optional<std::string> report;
  std::optional<std::string> latency;
  std::optional<std::string> files_read;
  std::optional<std::string> vcd;
  TraceSelection vcd_selection;
  std::optional<std::string> perfetto;
  TraceSelection perfetto_selection;
  Bytes perfetto_limit{30'000'000};

  // With either of these, nothing else is read.
  bool help = false;
  bool version = false;
};

/// Throws InputError for bad usage.
Options parse_options(const Scenario& scenario, const std::vector<std::string>& arguments);

}  // namespace nearside
