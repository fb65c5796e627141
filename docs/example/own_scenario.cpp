// A scenario of its own: any of Nearside's systems, with an engine in the host, a workload that
// uses it, and any bridges that the configuration names.

#include <nearside/scenario.hpp>

#include <optional>

#include "bridge.hpp"
#include "checksum.hpp"

extern "C" int sc_main(int argc, char** argv) {
  example::EngineSpec spec;
  std::optional<example::HostEngine> engine;

  nearside::Additions additions;
  additions.components.push_back(
      {"engine", [&](nearside::Parameters& keys) { spec.declare(keys); },
       [&](nearside::Simulation& simulation) { engine.emplace(simulation, spec); }});
  additions.part_types.push_back(nearside::part_type<example::BridgeSpec>(
      "bridges", "An encrypting bridge before each drive of a set"));
  additions.workloads.push_back(
      {"checksum", "The sum of a file's bytes", [&] { return example::make_checksum(engine); }});

  const nearside::Scenario scenario{"checksum",
                                    "Simulate a host with a checksum engine, and an SSD",
                                    "spu",
                                    "checksum",
                                    {"--input data.bin --compare"}};
  return nearside::run_scenario(scenario, additions, argc, argv);
}
