#include "models/disk/scheduler.hpp"

#include <limits>

namespace nearside::disk {
namespace {

template <class Cost>
std::size_t cheapest(const std::vector<MediaAccess*>& waiting, Cost cost_of) {
  std::size_t best = 0;
  std::uint64_t least = std::numeric_limits<std::uint64_t>::max();
  for (std::size_t index = 0; index < waiting.size() && least > 0; ++index) {
    const std::uint64_t cost = cost_of(*waiting[index]);
    if (cost < least) {
      least = cost;
      best = index;
    }
  }
  return best;
}

}  // namespace

std::size_t choose_access(Scheduler scheduler, const std::vector<MediaAccess*>& waiting,
                          const PassPlanner& planner, std::uint64_t next_sector, Instant now) {
  if (waiting.size() == 1 || scheduler == Scheduler::fcfs) return 0;
  if (scheduler == Scheduler::sstf) {
    return cheapest(waiting,
                    [&](const MediaAccess& access) { return planner.distance_to(access.place); });
  }
  if (scheduler == Scheduler::clook) {
    // The subtraction wraps, which puts what lies behind after all that lies ahead.
    return cheapest(waiting,
                    [&](const MediaAccess& access) { return access.sectors.begin - next_sector; });
  }
  // A stream goes on across a skew, in which a later part of it could be reached a little sooner.
  return cheapest(waiting, [&](const MediaAccess& access) -> std::uint64_t {
    if (access.sectors.begin == next_sector) return 0;
    return planner.plan(access, now).transfer_start.value() + 1;
  });
}

}  // namespace nearside::disk
