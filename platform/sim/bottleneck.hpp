#pragma once

#include <string>
#include <vector>

#include "platform/sim/simulation.hpp"

namespace nearside {

/// What the system did in a stretch of a run, or in several added up.
struct Interval {
  /// From the start of the run until now.
  static Interval so_far(const Simulation& simulation);

  /// Adds what was done between two such moments.
  void add(const Interval& from, const Interval& to);

  Duration time;
  std::vector<double> busy_seconds;  ///< By monitor.
  std::vector<Duration> queued;      ///< By monitor.
  CriticalPath::Times critical_path{};
};

/// What would most shorten an interval if it were faster or larger.
struct Bottleneck {
  enum class Kind : std::uint8_t {
    saturation,  ///< The component is nearly always busy.
    buffer,      ///< It is nearly always full, while all else is mostly idle.
    latency,     ///< Nothing is either, and the run waits for one thing after another.
  };

  Kind kind = Kind::latency;
  /// The busiest of the class that has most of the critical path, or the buffer.
  const EnergyMonitor* component = nullptr;
  std::string name;  ///< Its class; for latency, what is waited for.
  double share = 0;  ///< Of the time: busy, full or waited for.
  /// For latency: the units of the class, and how many work on average.
  std::uint64_t units = 0;
  double busy_units = 0;
};

Bottleneck find_bottleneck(const Simulation& simulation, const Interval& interval);

}  // namespace nearside
