#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "platform/core/units.hpp"
#include "platform/sim/callback.hpp"

namespace nearside {

/// Callbacks in order of time, and those of one time in the order in which they were added.
///
/// Most steps are short, and end before nearly all that is pending. Those go into a sorted list,
/// where they pass only a few entries, and the rest into a heap.
class Timetable {
 public:
  [[nodiscard]] bool empty() const { return soon_.empty() && later_.empty(); }
  /// These two are for one that is not empty.
  [[nodiscard]] Instant first_time() const {
    return first_is_soon() ? soon_.back().time : later_.front().time;
  }
  Callback take_first() {
    if (!first_is_soon()) return take_from_heap();
    const Callback callback = soon_.back().callback;
    soon_.pop_back();
    return callback;
  }

  void add(Instant time, Callback callback, bool is_timeout) {
    const std::uint64_t order = (2 * entries_made_++) + (is_timeout ? 1 : 0);
    if (soon_.size() > most_passed && soon_[soon_.size() - 1 - most_passed].time <= time) {
      add_to_heap(time, order, callback);
      return;
    }
    soon_.emplace_back();
    auto place = soon_.end() - 1;
    for (; place != soon_.begin() && place[-1].time <= time; --place) *place = place[-1];
    *place = {time, order, callback};
  }

  void drop_timeouts();

 private:
  struct Entry {
    Instant time;
    std::uint64_t order = 0;  ///< Odd for a timeout.
    Callback callback;

    bool operator>(const Entry& other) const {
      return time != other.time ? time > other.time : order > other.order;
    }
  };

  static constexpr std::size_t most_passed = 32;

  [[nodiscard]] bool first_is_soon() const {
    return later_.empty() || (!soon_.empty() && later_.front() > soon_.back());
  }
  void add_to_heap(Instant time, std::uint64_t order, Callback callback);
  Callback take_from_heap();

  std::vector<Entry> soon_;  ///< The first is at the back.
  std::vector<Entry> later_;
  std::uint64_t entries_made_ = 0;
};

}  // namespace nearside
