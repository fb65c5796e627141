#include "models/disk/pass_planner.hpp"

#include <algorithm>

namespace nearside::disk {
namespace {

/// When a sector of a write has reached the drive.
Instant arrival_of(const MediaAccess& access, std::uint64_t sector) {
  const Duration sooner = access.data_pace * (access.sectors.end - 1 - sector);
  return access.data_due - std::min(access.data_due, sooner);
}

}  // namespace

PassPlanner::PassPlanner(const DiskSpec& spec)
    : layout_(spec), curve_(spec.seek, spec.layout.cylinders), spindle_(spec.revolution()) {}

Pass PassPlanner::plan(const MediaAccess& access, Instant now) const {
  const Place& place = access.place;
  const std::uint64_t track = place.sectors_per_track;
  const std::uint64_t count = std::min<std::uint64_t>(access.sectors.size(), place.contiguous);
  const Duration transfer = spindle_.turn(place.angle, place.angle + count, track);

  Pass pass;
  pass.sectors = {access.sectors.begin, access.sectors.begin + count};
  pass.place = place;
  pass.positioned =
      now + curve_.positioning_time(distance_to(place), place.head != head_, access.writes);
  pass.last_in_order = count;

  // The head may not overtake the data that the bus is still bringing.
  const Instant all_there = arrival_of(access, pass.sectors.end - 1);
  const Duration before_last = spindle_.turn(place.angle, place.angle + count - 1, track);
  const Instant ready =
      std::max({pass.positioned, access.not_before, arrival_of(access, pass.sectors.begin),
                all_there - std::min(all_there, before_last)});
  pass.end = spindle_.next_pass(place.angle, track, ready) + transfer;

  if (access.any_order && count > 1) {
    // Landing among the sectors, the head takes the later ones first and is done in one turn.
    const Instant landed = std::max({pass.positioned, access.not_before, all_there});
    const Instant first_again = spindle_.next_pass(place.angle, track, landed);
    const Duration since_first = spindle_.revolution() - (first_again - landed);
    const std::uint64_t missed =
        spindle_.sectors_passed(place.angle, track, since_first - Duration(1)) + 1;
    const Instant end = first_again + spindle_.turn(place.angle, place.angle + missed, track);
    if (missed < count && end < pass.end) {
      pass.end = end;
      pass.last_in_order = missed;
    }
  }
  if (access.reads_first) pass.end += spindle_.revolution();
  pass.transfer_start = pass.end - transfer;
  return pass;
}

void PassPlanner::move_to(const Place& place) {
  cylinder_ = place.cylinder;
  head_ = place.head;
}

}  // namespace nearside::disk
