#pragma once

#include <memory>
#include <string>
#include <vector>

#include "apps/cli/run/options.hpp"
#include "apps/software/kv/server/cluster_spec.hpp"
#include "apps/workloads/registry.hpp"
#include "models/builder/system_spec.hpp"

namespace nearside {

struct PlannedRun {
  Placement placement = Placement::host;
  Machine machine;  ///< As the program sees it.
  std::unique_ptr<Program> program;
  std::vector<BoundValue>
      values;  ///< Those that its input sets, which can depend on the placement.

  /// The program's, each name once.
  [[nodiscard]] std::vector<std::string> phases() const;
};

/// Everything that a command line asks for, read and checked. Nothing has been simulated.
struct Job {
  SystemSpec system;

  std::string preset;  ///< That the system is, or starts from.
  Overheads overheads;
  std::vector<BoundValue> values;
  std::unique_ptr<Workload> workload;  ///< Null for a script.
  std::string workload_name;
  std::unique_ptr<kv::ClusterSpec> script_servers;  ///< Null unless a script has kv_ commands.
  std::vector<PlannedRun> runs;  ///< Empty if only a configuration is to be checked.
  std::string title;
  std::vector<std::string> input_files;
};

/// Throws InputError for anything wrong with the configuration, the script or the data.
Job plan_job(const Scenario& scenario, const Options& options);

}  // namespace nearside
