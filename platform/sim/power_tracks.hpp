#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "platform/sim/energy_monitor.hpp"
#include "platform/sim/perfetto_writer.hpp"

namespace nearside {

/// The power counters of a timeline: one for the system, and one for each class of component that
/// draws anything. They follow every change, or give means that integrate to the same energy.
class PowerTracks {
 public:
  PowerTracks(PerfettoWriter& writer, PerfettoWriter::Position position,
              const std::vector<EnergyMonitor*>& monitors);

  /// Takes the monitor's power as it is from `time` on.
  void update(const EnergyMonitor& monitor, Instant time);
  /// After the updates of an instant.
  void write(Instant time);
  /// From `time` on, writes means over steps that are a fixed share of the time since `origin`.
  /// Their number then grows only with the logarithm of the run's length.
  void start_averaging(Instant origin, Instant time);
  void finish(Instant time);

 private:
  struct Counter {
    std::string name;
    PerfettoWriter::Track track = PerfettoWriter::Track::none;
    Power power;
    Power shown;
    Energy energy;  ///< From the start of the step to `integrated_to_`.
  };
  struct Share {
    std::size_t counter = 0;
    Power power;
  };

  [[nodiscard]] Instant end_of_step() const;
  void catch_up(Instant time);
  void integrate_to(Instant time);
  void close_step(Instant time);
  void show(std::size_t index, Instant time, Power power);

  PerfettoWriter& writer_;
  PerfettoWriter::Track group_;
  std::vector<Counter> counters_;  ///< The system's comes first.
  std::vector<Share> shares_;      ///< By monitor.
  bool is_averaging_ = false;
  Instant origin_;
  Instant step_start_;
  Instant integrated_to_;
};

}  // namespace nearside
