#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "platform/core/units.hpp"

namespace nearside {

/// Something that is due at a time. Its fields are the Timetable's while it is in one.
struct Appointment {
  Instant time;
  std::uint64_t order = 0;  ///< Odd for a timeout.
  Appointment* follower = nullptr;
};

/// Appointments in order of time, and those of one time in the order in which they were added.
///
/// Hardware has few distinct delays, and appointments with the same one fall due in the order in
/// which they were made. So they form a line, of which only the first has to be sorted. Those go
/// into a sorted list if they pass only a few entries there, and otherwise into a heap.
class Timetable {
 public:
  static constexpr Instant never{std::numeric_limits<std::uint64_t>::max() - 1};

  Timetable() { clear(); }
  Timetable(const Timetable&) = delete;
  Timetable& operator=(const Timetable&) = delete;
  ~Timetable() = default;

  [[nodiscard]] bool empty() const { return first_time() == never; }
  [[nodiscard]] Instant first_time() const { return first_->time; }

  /// For one that is not empty.
  [[gnu::always_inline]] Appointment& take_first() {
    Appointment& taken = *(first_--)->appointment;
    if (taken.follower != nullptr) sort_in(*taken.follower);
    if (first_in_heap_ <= first_->time) take_from_heap();
    return taken;
  }

  /// The `delay` is above 0, and nothing that is due after `now` has been taken.
  [[gnu::always_inline]] void add(Appointment& added, Instant now, Duration delay,
                                  bool is_timeout) {
    const Instant time = now + delay;
    added = {time, (2 * entries_made_++) + (is_timeout ? 1 : 0), nullptr};
    Entry& last = lines_[(delay.value() * 0x9e3779b97f4a7c15U) >> (64U - line_bits)];
    // It wraps, so that this is: after now, and no later than the new one.
    if (time.value() - last.time.value() < delay.value()) {
      last.appointment->follower = &added;
    } else {
      sort_in(added);
    }
    last = {time, &added};
  }

  void drop_timeouts();
  [[nodiscard]] std::uint64_t entries_made() const { return entries_made_; }
  /// Whether all were added after so many had been made, and are due by then.
  [[nodiscard]] bool has_only(std::uint64_t made_before, Instant due_by) const;

 private:
  struct Entry {
    Instant time;
    Appointment* appointment = nullptr;

    bool operator>(const Entry& other) const {
      return time != other.time ? time > other.time : appointment->order > other.appointment->order;
    }
  };

  static constexpr std::ptrdiff_t most_passed = 24;
  static constexpr unsigned line_bits = 7;
  static constexpr Instant after_never{never.value() + 1};

  [[gnu::always_inline]] void sort_in(Appointment& appointment) {
    const Entry entry{appointment.time, &appointment};
    if (first_->time <= entry.time || first_ == &soon_.back()) {
      sort_in_later(entry);
    } else {
      *++first_ = entry;
    }
  }
  [[gnu::noinline]] void sort_in_later(Entry entry);
  [[gnu::noinline]] void add_to_heap(Entry entry);
  [[gnu::noinline]] void take_from_heap();
  [[gnu::noinline]] void grow();
  [[nodiscard]] std::vector<Appointment*> all() const;
  void clear();

  /// From the latest up to `first_`, which is also before all in the heap. At the front are entries
  /// that are never due, so that looking back needs no check for its end.
  std::vector<Entry> soon_ = std::vector<Entry>(4 * most_passed, Entry{never, nullptr});
  Entry* first_ = nullptr;
  Instant first_in_heap_;
  std::uint64_t entries_made_ = 0;
  std::vector<Entry> heap_;
  std::array<Entry, std::size_t{1} << line_bits> lines_;  ///< The last of each, by its delay.
};

}  // namespace nearside
