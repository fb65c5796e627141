#pragma once

#include <chrono>
#include <string>

#include "platform/core/units.hpp"

namespace nearside {

/// One line on standard error, if that is a terminal, once a command has taken two seconds.
/// It is wiped when the run ends.
class ProgressLine {
 public:
  using Clock = std::chrono::steady_clock;

  ProgressLine(std::string label, Clock::time_point command_started);
  ~ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;

  [[nodiscard]] static bool wanted();

  /// Cheap enough to call often. With no `planned` pages it shows no percentage.
  void update(Instant simulated, double pages, double planned);

 private:
  std::string label_;
  Clock::time_point run_started_ = Clock::now();
  Clock::time_point next_update_;
  bool shown_ = false;
};

}  // namespace nearside
