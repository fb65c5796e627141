#pragma once

#include <algorithm>
#include <cstdint>

#include "platform/core/units.hpp"

namespace nearside {

/// Stops a run early if its progress shows that it would exceed `longest_duration` of simulated
/// time. It watches a loop of similar steps, such as the pages of a stream.
class RunawayGuard {
 public:
  /// With no `steps`, as when their number is not known, it never does.
  /// A step that is made of many `parts`, such as pages, says as much of the pace as that many.
  explicit RunawayGuard(double steps = 0, double parts = 1)
      : steps_(steps), parts_(std::max(parts, 1.0)) {}

  /// Once for each. Throws SimulationError.
  void step(Instant now) {
    if (overruns_at_step(now)) stop_run();
  }

  /// The two halves of that, for a caller who knows when the pace will change.
  [[nodiscard]] bool overruns_at_step(Instant now) { return ++taken_ == next_look_ && look(now); }
  [[noreturn]] void stop_run() const;

 private:
  bool look(Instant now);

  double steps_;
  double parts_;
  std::uint64_t taken_ = 0;
  std::uint64_t next_look_ = 1;
  Instant last_look_;
  double last_seconds_a_step_ = 0;
  double seconds_a_step_ = 0;
};

}  // namespace nearside
