#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <stdexcept>
#include <utility>

#include "models/builder/system_config.hpp"
#include "platform/runtime/runtime.hpp"
#include "tests/support/support.hpp"

namespace nearside::test {

constexpr NodeId client{Placement::host, 0};

inline NodeId drive_at(std::uint64_t index) {
  return {Placement::drive, static_cast<std::uint32_t>(index)};
}

inline NodeId host_at(std::uint64_t index) {
  return {Placement::host, static_cast<std::uint32_t>(index)};
}

/// Issues one request from the context's node.
inline void issue(Context& context, const BlockRequest& request) {
  std::optional<PacedRequest> only = PacedRequest{request, {}, {}};
  context.submit({1, false, [&only](Duration) { return std::exchange(only, std::nullopt); }});
}

/// What `nearside run --check` says of a system, with each of the `settings` after a --set.
inline std::string refusal_of_system(const std::string& system, const Arguments& settings) {
  Arguments arguments{"run", "--check", "--config", system};
  for (const std::string& setting : settings) arguments.push_back("--set=" + setting);
  return Scratch().refusal(arguments);
}

/// Disks on 1 Gb Ethernet, with round latencies and NICs that cost nothing unless a test says so.
/// Messages go straight from node to node, without programs.
class NetworkBench {
 public:
  static constexpr double link_rate = 125e6;
  static constexpr double link_latency = 1e-6;
  static constexpr double switch_latency = 3e-6;
  static constexpr double router_latency = 20e-6;
  static constexpr std::uint64_t frame_data = 1460;
  static constexpr double frame_on_wire = 1538;
  static constexpr double goodput = link_rate * frame_data / frame_on_wire;

  struct Flow {
    NetworkBench* bench = nullptr;
    double arrival = -1;  ///< In seconds.

    void arrive() { arrival = to_seconds(bench->simulation.now()); }
  };

  explicit NetworkBench(const Arguments& settings = {}) : system(simulation, spec_with(settings)) {}
  /// Any other system that has a network.
  explicit NetworkBench(const SystemSpec& spec) : system(simulation, spec) {}

  /// Starts a message, which `run` then carries.
  const Flow& send(NodeId from, NodeId to, std::uint64_t bytes) {
    Flow& flow = flows_.emplace_back(Flow{this});
    system.node(from).send(system.node(to), Bytes(bytes), nullptr, then<&Flow::arrive>(&flow));
    return flow;
  }

  /// Until nothing is left, with the books checked. Returns the seconds that it took.
  double run() {
    const Instant start = simulation.now();
    simulation.run();
    simulation.check_books();
    for (const Flow& flow : flows_) REQUIRE(flow.arrival >= 0);
    return to_seconds(simulation.now() - start);
  }

  /// The same for a program, which starts on the first host.
  double run(const Context::Task& task) {
    runtime_.emplace(simulation, system, std::vector<std::string>()).run(task);
    return to_seconds(simulation.now());
  }

  /// Of one message on an idle network.
  double latency(NodeId from, NodeId to, std::uint64_t bytes) {
    send(from, to, bytes);
    return run();
  }

  [[nodiscard]] const EnergyMonitor& monitor(const std::string& name) const {
    for (const EnergyMonitor* each : simulation.monitors()) {
      if (each->component().name == name) return *each;
    }
    throw std::out_of_range(name);
  }
  [[nodiscard]] Usage usage(const std::string& name) const {
    return monitor(name).usage(simulation.now());
  }
  [[nodiscard]] std::uint64_t bytes(const std::string& name) const {
    return monitor(name).bytes().value();
  }

  Simulation simulation;
  System system;

 private:
  static SystemSpec spec_with(const Arguments& settings) {
    Arguments all{"network.model=switched",        "drive.count=8",
                  "network.link.latency=1us",      "network.switch.latency=3us",
                  "network.router.latency=20us",   "network.nic.cycles_per_message=0",
                  "network.nic.cycles_per_byte=0", "network.nic.dram_passes=0"};
    all.insert(all.end(), settings.begin(), settings.end());
    return load_system("host-disk", all);
  }

  std::deque<Flow> flows_;
  std::optional<Runtime> runtime_;
};

}  // namespace nearside::test
