#pragma once

#include <string>

#include "apps/cli/command/status_line.hpp"
#include "platform/core/stopwatch.hpp"
#include "platform/core/units.hpp"

namespace nearside {

/// How far a simulation has come, shown once its command has taken two seconds.
class ProgressLine {
 public:
  ProgressLine(std::string label, const Stopwatch& command);

  /// Cheap enough to call often. With no `planned` pages it shows no percentage.
  void update(Instant simulated, double pages, double planned);

 private:
  std::string label_;
  Stopwatch run_;
  double next_update_;  ///< By the run's watch.
  StatusLine line_;
};

}  // namespace nearside
