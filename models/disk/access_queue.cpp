#include "models/disk/access_queue.hpp"

#include <algorithm>

namespace nearside::disk {

void AccessQueue::add(QueuedAccess& access) {
  access.number_ = arrivals_++;
  if (by_age_.size() == 1) index(oldest());
  if (!empty()) index(access);
  by_age_.push_back(access);
}

void AccessQueue::remove(QueuedAccess& access) {
  by_age_.erase(by_age_.iterator_to(access));
  if (!empty()) unindex(access);
  if (by_age_.size() == 1) unindex(oldest());
}

void AccessQueue::note_move(QueuedAccess& access) {
  if (by_age_.size() == 1) return;
  unindex(access);
  index(access);
}

void AccessQueue::index(QueuedAccess& access) {
  by_sector_.insert(access);
  by_cylinder_.insert(access);
}

void AccessQueue::unindex(QueuedAccess& access) {
  by_sector_.erase(by_sector_.iterator_to(access));
  by_cylinder_.erase(by_cylinder_.iterator_to(access));
}

std::vector<QueuedAccess*> AccessQueue::reads_from(Sectors sectors) {
  std::vector<QueuedAccess*> reads;
  const auto consider = [&](QueuedAccess& access) {
    if (!access.writes && sectors.contains(access.sectors.begin)) reads.push_back(&access);
  };
  if (by_age_.size() == 1) consider(oldest());
  for (auto each = by_sector_.lower_bound({sectors.begin, 0});
       each != by_sector_.end() && each->sectors.begin < sectors.end; ++each)
    consider(*each);
  std::sort(reads.begin(), reads.end(),
            [](const QueuedAccess* a, const QueuedAccess* b) { return a->number_ < b->number_; });
  return reads;
}

// Outwards from the arm, on whichever side is nearer.
template <class Cost, class Bound>
QueuedAccess& AccessQueue::cheapest(const PassPlanner& planner, Cost cost_of, Bound least_cost) {
  QueuedAccess* best = &oldest();
  Key least{cost_of(*best), best->number_};
  auto above = by_cylinder_.lower_bound({planner.cylinder(), 0});
  decltype(by_cylinder_)::reverse_iterator below(above);
  while (above != by_cylinder_.end() || below != by_cylinder_.rend()) {
    const bool goes_up = below == by_cylinder_.rend() ||
                         (above != by_cylinder_.end() &&
                          planner.distance_to(above->place) <= planner.distance_to(below->place));
    QueuedAccess& access = goes_up ? *above++ : *below++;
    if (least_cost(planner.distance_to(access.place)) > least.first) break;
    if (const Key cost{cost_of(access), access.number_}; cost < least) {
      least = cost;
      best = &access;
    }
  }
  return *best;
}

QueuedAccess& AccessQueue::choose(Scheduler scheduler, const PassPlanner& planner,
                                  std::uint64_t next_sector, Instant now) {
  if (by_age_.size() == 1 || scheduler == Scheduler::fcfs) return oldest();
  if (scheduler == Scheduler::sstf) {
    return cheapest(
        planner, [&](const MediaAccess& access) { return planner.distance_to(access.place); },
        [](std::uint64_t distance) { return distance; });
  }
  const auto ahead = by_sector_.lower_bound({next_sector, 0});
  if (scheduler == Scheduler::clook)
    return ahead != by_sector_.end() ? *ahead : *by_sector_.begin();
  // A stream goes on across a skew, in which a later part of it could be reached a little sooner.
  if (ahead != by_sector_.end() && ahead->sectors.begin == next_sector) return *ahead;
  return cheapest(
      planner,
      [&](const MediaAccess& access) { return planner.plan(access, now).transfer_start.value(); },
      [&](std::uint64_t distance) { return (now + planner.least_seek_from(distance)).value(); });
}

}  // namespace nearside::disk
