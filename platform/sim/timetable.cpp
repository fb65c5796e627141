#include "platform/sim/timetable.hpp"

#include <algorithm>
#include <functional>

namespace nearside {

void Timetable::sort_in_later(Entry entry) {
  if (first_[1 - most_passed].time <= entry.time) {
    add_to_heap(entry);
    return;
  }
  if (first_ == &soon_.back()) grow();
  Entry* place = ++first_;
  for (; place[-1].time < entry.time; --place) *place = place[-1];
  for (; entry > place[-1]; --place) *place = place[-1];
  *place = entry;
}

void Timetable::add_to_heap(Entry entry) {
  heap_.push_back(entry);
  std::push_heap(heap_.begin(), heap_.end(), std::greater<>());
  first_in_heap_ = heap_.front().time;
}

void Timetable::take_from_heap() {
  if (heap_.front() > *first_) return;
  if (first_ == &soon_.back()) grow();
  *++first_ = heap_.front();
  std::pop_heap(heap_.begin(), heap_.end(), std::greater<>());
  heap_.pop_back();
  first_in_heap_ = heap_.empty() ? after_never : heap_.front().time;
}

void Timetable::grow() {
  const std::size_t used = soon_.size();
  soon_.resize(2 * used);
  first_ = &soon_[used - 1];
}

std::vector<Appointment*> Timetable::all() const {
  std::vector<Appointment*> found;
  const auto add_line = [&found](const Entry& entry) {
    for (Appointment* each = entry.appointment; each != nullptr; each = each->follower)
      found.push_back(each);
  };
  std::for_each(soon_.data(), static_cast<const Entry*>(first_) + 1, add_line);
  std::for_each(heap_.begin(), heap_.end(), add_line);
  return found;
}

void Timetable::clear() {
  first_ = &soon_[most_passed - 1];
  heap_.clear();
  first_in_heap_ = after_never;
  lines_.fill({});
}

bool Timetable::has_only(std::uint64_t made_before, Instant due_by) const {
  const std::vector<Appointment*> pending = all();
  return std::all_of(pending.begin(), pending.end(), [&](const Appointment* each) {
    return each->order / 2 >= made_before && each->time <= due_by;
  });
}

void Timetable::drop_timeouts() {
  const std::vector<Appointment*> pending = all();
  clear();
  for (Appointment* each : pending) {
    each->follower = nullptr;
    if (each->order % 2 == 0) add_to_heap({each->time, each});
  }
  if (!heap_.empty()) take_from_heap();
}

}  // namespace nearside
