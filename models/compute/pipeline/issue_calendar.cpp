#include "models/compute/pipeline/issue_calendar.hpp"

#include <algorithm>

namespace nearside::pipeline {
namespace {

constexpr std::size_t fewest_near_cycles = 512;
constexpr std::size_t most_near_cycles = std::size_t{1} << 20U;
/// The near cycles start and end at multiples of this, so no far page lies partly among them.
constexpr std::size_t page_cycles = 64;
constexpr std::uint64_t all_full = 0x8080'8080'8080;

}  // namespace

IssueCalendar::IssueCalendar(const PipelineSpec& spec) : nothing_taken_(all_full) {
  const PipelineSpec::Sizes sizes = spec.sizes();
  nothing_taken_ -= (one_slot * sizes.issue_width) + (one(Unit::integer_alu) * sizes.integer_alus) +
                    (one(Unit::multiplier) * sizes.multipliers) +
                    (one(Unit::float_alu) * sizes.float_alus) +
                    (one(Unit::float_multiplier) * sizes.float_multipliers) +
                    (one(Unit::data_port) * spec.l1d_ports);
  move_on(0, 0);
}

inline IssueCalendar::Counters& IssueCalendar::at(Cycle cycle, Cycle horizon) {
  return riscv::mostly(cycle < near_cycles_.end) ? *near_at(cycle) : far_at(cycle, horizon);
}

template <class Test>
Cycle IssueCalendar::find(Cycle from, Cycle horizon, Test test) {
  if (from < near_cycles_.end)
    from += std::find_if(near_at(from), near_at(near_cycles_.end), test) - near_at(from);
  while (!test(at(from, horizon))) ++from;
  return from;
}

template <class Visit>
void IssueCalendar::for_each(Span span, Cycle horizon, Visit visit) {
  if (span.end <= near_cycles_.end) {
    std::for_each(near_at(span.first), near_at(span.end), visit);
  } else {
    for (Cycle cycle = span.first; cycle < span.end; ++cycle) visit(at(cycle, horizon));
  }
}

inline void IssueCalendar::write_down() {
  *unwritten_.place = unwritten_.counters;
  unwritten_.place = &unwritten_.counters;
}

inline Cycle IssueCalendar::search(Unit unit, Cycle ready, Cycle horizon) {
  Span& known = full_[static_cast<std::size_t>(unit)];
  const bool extends_known = ready >= known.first && ready <= known.end;
  const Cycle cycle =
      find(extends_known ? known.end : ready, horizon,
           [wanted = to_issue(unit)](Counters counters) { return !lacks(counters, wanted); });
  if (extends_known) {
    known.end = cycle;
  } else if (std::max(known.first, horizon) + (cycle - ready) > known.end) {
    known = {ready, cycle};  // It is longer than what is left of the other.
  }
  return cycle;
}

[[gnu::flatten, gnu::noinline]] Cycle IssueCalendar::book_after_search(Unit unit, Cycle ready,
                                                                       Cycle horizon) {
  write_down();
  const Cycle cycle = search(unit, ready, horizon);
  at(cycle, horizon) += to_issue(unit);
  return cycle;
}

[[gnu::flatten, gnu::noinline]] Cycle IssueCalendar::book_whole(Unit unit, Cycle cycles,
                                                                Cycle ready, Cycle horizon) {
  write_down();
  const Counters held = one(unit);
  const auto is_free_from = [&](Cycle start) {
    Counters all = 0;
    for_each({start, start + cycles}, horizon, [&all](Counters counters) { all |= counters; });
    return !lacks(all, held);
  };
  Cycle start = search(unit, ready, horizon);
  while (!is_free_from(start)) {
    const Cycle obstacle =
        find(start, horizon, [held](Counters counters) { return lacks(counters, held); });
    start = search(unit, obstacle, horizon);
  }
  at(start, horizon) += one_slot;
  for_each({start, start + cycles}, horizon, [held](Counters& counters) { counters += held; });
  return start;
}

[[gnu::noinline]] IssueCalendar::Counters& IssueCalendar::far_at(Cycle cycle, Cycle horizon) {
  // At its largest, it waits until a move is worth the copying.
  if (near_.size() < most_near_cycles || horizon - near_cycles_.first >= near_.size() / 2)
    move_on(cycle, horizon);
  if (cycle < near_cycles_.end) return *near_at(cycle);
  const std::size_t place = cycle % page_cycles;
  return far_.try_emplace(cycle - place, page_cycles, nothing_taken_).first->second[place];
}

void IssueCalendar::move_on(Cycle wanted, Cycle horizon) {
  const Cycle first = horizon - (horizon % page_cycles);
  // With room to spare, so that it seldom moves.
  const std::size_t size = std::clamp(ring_size(4 * (wanted + 1 - first)),
                                      std::max(near_.size(), fewest_near_cycles), most_near_cycles);
  const auto passed =
      static_cast<std::ptrdiff_t>(std::min(first, near_cycles_.end) - near_cycles_.first);
  near_.erase(near_.begin(), near_.begin() + passed);
  near_.resize(size, nothing_taken_);
  near_cycles_ = {first, first + size};
  origin_ = reinterpret_cast<std::uintptr_t>(near_.data()) - (first * sizeof(Counters));
  last_short_search_ = near_cycles_.end - short_search;
  for (auto page = far_.begin(); page != far_.end() && page->first < first + size;
       page = far_.erase(page)) {
    if (page->first >= first)
      std::copy_n(page->second.data(), page_cycles, &near_[page->first - first]);
  }
}

}  // namespace nearside::pipeline
