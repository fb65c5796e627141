#include "platform/sim/timetable.hpp"

#include <algorithm>
#include <functional>

namespace nearside {

void Timetable::add_to_heap(Instant time, std::uint64_t order, Callback callback) {
  later_.push_back({time, order, callback});
  std::push_heap(later_.begin(), later_.end(), std::greater<>());
}

Callback Timetable::take_from_heap() {
  std::pop_heap(later_.begin(), later_.end(), std::greater<>());
  const Callback callback = later_.back().callback;
  later_.pop_back();
  return callback;
}

void Timetable::drop_timeouts() {
  const auto is_timeout = [](const Entry& entry) { return entry.order % 2 == 1; };
  for (std::vector<Entry>* entries : {&soon_, &later_})
    entries->erase(std::remove_if(entries->begin(), entries->end(), is_timeout), entries->end());
  std::make_heap(later_.begin(), later_.end(), std::greater<>());
}

}  // namespace nearside
