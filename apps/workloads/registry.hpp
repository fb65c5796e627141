#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "apps/workloads/workload.hpp"

namespace nearside {

struct WorkloadEntry {
  const char* name;
  const char* summary;
  std::function<std::unique_ptr<Workload>()> make;
  /// What its key under `overhead` is counted for, if it has one.
  const char* overhead_help = nullptr;
};

/// To build one in, add a row.
const std::vector<WorkloadEntry>& workloads();

/// For one of a scenario's own. It replaces one of the same name, so that what a later release
/// builds in cannot break it.
void add_workload(const WorkloadEntry& entry);

const WorkloadEntry* find_workload(std::string_view name);

/// What each workload's software spends on a record beyond the algorithm's own operations. It is
/// the same on every processor, and has keys of its own so that a preset can give all of them.
struct Overheads {
  std::map<std::string, double> by_workload;

  void declare(Parameters& keys);
};

}  // namespace nearside
