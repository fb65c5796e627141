#pragma once

#include <functional>
#include <vector>

#include "apps/cli/run/scenario.hpp"
#include "apps/workloads/registry.hpp"

namespace nearside {

class Simulation;

/// Hardware that a scenario adds to whatever system it runs.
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
};

/// All that the sc_main of a scenario outside Nearside does. Returns the exit status.
int run_scenario(const Scenario& scenario, const Additions& additions, int argc, char** argv);

}  // namespace nearside
