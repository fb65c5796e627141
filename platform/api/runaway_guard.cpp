#include "platform/api/runaway_guard.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "platform/core/error.hpp"

namespace nearside {

// It looks whenever the steps have doubled.
bool RunawayGuard::look(Instant now) {
  // Early steps may be slower, as while a cache fills. So the fewer there have been, the further
  // past the limit they must point: after this many, twice as far.
  constexpr double steps_to_trust = 16384;
  // A run that is this near the limit is left to find out, since a pace can change.
  constexpr double quickly_simulated = 1e6;

  next_look_ *= 2;
  const Duration since = now - std::exchange(last_look_, now);
  const auto taken = static_cast<double>(taken_);
  if (taken_ == 1 || taken >= steps_) return false;
  // The faster of two spans, since one may hold a stall such as a disk's spinning up.
  const double latest = to_seconds(since) / (taken / 2);
  seconds_a_step_ = std::min(latest, std::exchange(last_seconds_a_step_, latest));
  if (seconds_a_step_ == 0) return false;
  const double steps_to_limit = to_seconds(longest_duration - now) / seconds_a_step_;
  const double margin = 1 + (steps_to_trust / (taken * parts_));
  return steps_ - taken > steps_to_limit * margin && steps_to_limit * parts_ >= quickly_simulated;
}

void RunawayGuard::stop_run() const {
  constexpr double seconds_in_a_day = 86400;
  throw SimulationError(fmt::format(
      "the run would pass 100 days, the longest time that can be simulated: {:.0f} steps of {} "
      "each take about {:.0f} days",
      steps_, with_prefix(seconds_a_step_, "s"), steps_ * seconds_a_step_ / seconds_in_a_day));
}

}  // namespace nearside
