#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "isa/riscv/hints.hpp"
#include "models/compute/pipeline/cycle.hpp"
#include "models/compute/pipeline/pipeline_spec.hpp"

namespace nearside::pipeline {

/// What an instruction needs beside a slot of the issue width.
enum class Unit : std::uint8_t { integer_alu, data_port, multiplier, float_alu, float_multiplier };

/// Which issue slots and functional units are taken in each cycle to come. Instructions book in the
/// order of the program, so the oldest has first choice, and a later one can fill an earlier gap.
///
/// `horizon` is the first cycle that this or any later instruction could take, and never falls.
class IssueCalendar {
 public:
  explicit IssueCalendar(const PipelineSpec& spec);
  IssueCalendar(const IssueCalendar&) = delete;
  IssueCalendar& operator=(const IssueCalendar&) = delete;

  /// Books the first cycle from `ready` on in which a slot and a pipelined unit are free.
  Cycle book(Unit unit, Cycle ready, Cycle horizon) {
    *unwritten_.place = unwritten_.counters;
    if (riscv::mostly(ready < last_short_search_)) {
      Counters* const counters = near_at(ready);
      for (Cycle wait = 0; wait < short_search; ++wait) {
        if (riscv::rarely(lacks(counters[wait], to_issue(unit)))) continue;
        unwritten_.place = &counters[wait];
        unwritten_.counters = counters[wait] + to_issue(unit);
        return ready + wait;
      }
    }
    return book_after_search(unit, ready, horizon);
  }

  /// The same for an operation that keeps its unit for all of its `cycles`.
  Cycle book_whole(Unit unit, Cycle cycles, Cycle ready, Cycle horizon);

 private:
  /// A byte for the issue slots and one for each kind of unit. Each starts so that the last booking
  /// that it has room for sets its top bit.
  using Counters = std::uint64_t;

  struct Booking {
    Counters* place;
    Counters counters;
  };

  /// From `first` up to before `end`.
  struct Span {
    Cycle first = 0;
    Cycle end = 0;
  };

  static constexpr std::size_t kinds_of_unit = 5;
  static constexpr Cycle short_search = 8;
  static constexpr Counters one_slot = 1;
  static constexpr Counters one(Unit unit) {
    return Counters{0x100} << (8 * static_cast<unsigned>(unit));
  }
  static constexpr Counters to_issue(Unit unit) { return one_slot + one(unit); }
  static constexpr bool lacks(Counters counters, Counters wanted) {
    return (counters & (wanted << 7U)) != 0;
  }

  [[nodiscard]] Counters* near_at(Cycle cycle) const {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not lie outside its array.
    return reinterpret_cast<Counters*>(origin_ + (cycle * sizeof(Counters)));
  }
  /// These can move `near_`, so a reference is valid only until the next call.
  Counters& at(Cycle cycle, Cycle horizon);
  Counters& far_at(Cycle cycle, Cycle horizon);
  void move_on(Cycle wanted, Cycle horizon);
  /// The first cycle from there on whose counters pass the test.
  template <class Test>
  Cycle find(Cycle from, Cycle horizon, Test test);
  template <class Visit>
  void for_each(Span span, Cycle horizon, Visit visit);

  void write_down();
  /// The first cycle from `ready` on in which the unit can issue.
  Cycle search(Unit unit, Cycle ready, Cycle horizon);
  Cycle book_after_search(Unit unit, Cycle ready, Cycle horizon);

  /// The last booking is written when the next is made. The place of that store is known late, and
  /// the host would hold back the next instruction's loads until it is.
  Booking unwritten_{&unwritten_.counters, 0};
  std::uintptr_t origin_ = 0;    ///< Where cycle 0 would lie if `near_` reached back that far.
  Cycle last_short_search_ = 0;  ///< One that starts before this stays within `near_`.

  Counters nothing_taken_;
  std::vector<Counters> near_;  ///< Moves on with the horizon, and grows to hold what is booked.
  Span near_cycles_;
  /// Pages of the cycles that lie beyond it when it can grow no more, by their first.
  std::map<Cycle, std::vector<Counters>> far_;
  /// A long run of cycles in which each unit cannot issue. Without it, a window that waits for one
  /// kind of unit would be searched from its start every time.
  std::array<Span, kinds_of_unit> full_{};
};

}  // namespace nearside::pipeline
