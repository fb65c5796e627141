#pragma once

#include <functional>
#include <vector>

#include "apps/cli/run/scenario.hpp"
#include "apps/workloads/registry.hpp"
#include "models/builder/part_types.hpp"

namespace nearside {

class Simulation;

/// The short form of a PartType: one part on the host, which every system of the scenario has.
struct ComponentEntry {
  const char* name;  ///< Its keys start with this and a dot.
  std::function<void(Parameters&)> declare;
  /// Makes and binds its modules, once the keys have their values.
  std::function<void(Simulation&)> build;
};

/// What a scenario has beyond that which is built in.
struct Additions {
  std::vector<WorkloadEntry> workloads;
  std::vector<ComponentEntry> components;
  std::vector<PartType> part_types = {};  // NOLINT(readability-redundant-member-init)
};

/// All that the sc_main of a scenario outside Nearside does. Returns the exit status.
int run_scenario(const Scenario& scenario, const Additions& additions, int argc, char** argv);

}  // namespace nearside
