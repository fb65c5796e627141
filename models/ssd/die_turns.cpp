#include "models/ssd/die_turns.hpp"

#include <utility>

namespace nearside {

DieTurns::DieTurns(Agenda& agenda, const SsdSpec& spec, EnergyMonitor* whole)
    : agenda_(agenda), spec_(spec.priority), whole_(whole) {
  in_order_.arbitrate(spec.queues.arbitration);
  urgent_.arbitrate(spec.queues.arbitration);
}

bool DieTurns::claim(const Claim& claim) {
  if (taken_ == 0) {
    take(claim, UnitState::held);
    return true;
  }
  claim.die->add_waiting(1);
  (claim.reads && spec_.favours_reads() ? urgent_ : in_order_)
      .push_back(&claim, claim.origin.priority);
  if ((taken_ & claim.planes) == 0) pass_on();
  suspend_if_wanted();
  return false;
}

[[gnu::always_inline]] inline void DieTurns::take(const Claim& claim, UnitState state) {
  if (whole_ != nullptr) whole_->shift(UnitState::idle, UnitState::first_activity, 1);
  taken_ |= claim.planes;
  claim.die->shift(UnitState::idle, state, claim.units);
}

[[gnu::always_inline]] inline void DieTurns::give_up(const Claim& claim, UnitState state) {
  if (whole_ != nullptr) whole_->shift(UnitState::first_activity, UnitState::idle, 1);
  taken_ ^= claim.planes;
  claim.die->shift(state, UnitState::idle, claim.units);
}

void DieTurns::release(const Claim& claim) {
  give_up(claim, UnitState::held);
  if (!in_order_.empty() || !urgent_.empty() || alteration_.state == Alteration::State::suspended)
    pass_on();
}

void DieTurns::pass_on() {
  const bool is_suspended = alteration_.state == Alteration::State::suspended;
  while (!urgent_.empty() || (!in_order_.empty() && !is_suspended)) {
    const bool others_wait = is_suspended || !in_order_.empty();
    const bool read_goes = !urgent_.empty() && (!others_wait || overtakes_ < spec_.most_overtakes);
    if ((!read_goes && is_suspended) || !grant_one_of(read_goes ? urgent_ : in_order_)) break;
    if (read_goes && others_wait) ++overtakes_;
  }
  if (!is_suspended || taken_ != 0) return;
  const Agenda::ActingFor owner(agenda_, alteration_.claim->origin);
  take(*alteration_.claim, alteration_.activity);
  resume();
}

bool DieTurns::grant_one_of(ClassQueue<const Claim*>& waiting) {
  Planes blocked = taken_;
  const auto fits = [&blocked](const Claim* claim) {
    const bool is_free = (claim->planes & blocked) == 0;
    blocked |= claim->planes;
    return is_free;
  };
  const Claim* const next = waiting.take_first(fits).value_or(nullptr);
  if (next == nullptr) return false;
  const Agenda::ActingFor owner(agenda_, next->origin);
  next->die->add_waiting(-1);
  take(*next, UnitState::held);
  agenda_.post(next->granted);
  return true;
}

void DieTurns::alter(const Claim& claim, UnitState activity, Cause& cause, Duration time,
                     const std::optional<Duration>& time_to_suspend, Callback done) {
  claim.die->shift(UnitState::held, activity, claim.units);
  alteration_ = {Alteration::State::none, &claim, activity, &cause,
                 time_to_suspend,         done,   {},       time};
  resume();
  suspend_if_wanted();
}

// The agenda cannot cancel. But a suspension only puts the end off, so a check that is still due
// comes early, and sets the next.
void DieTurns::resume() {
  alteration_.state = Alteration::State::running;
  alteration_.end = agenda_.now() + alteration_.left;
  if (!std::exchange(check_due_, true)) {
    agenda_.after(alteration_.left, *alteration_.cause, then<&DieTurns::check_end>(this));
  }
}

void DieTurns::check_end() {
  check_due_ = false;
  if (alteration_.state != Alteration::State::running) return;
  const Agenda::ActingFor owner(agenda_, alteration_.claim->origin);
  alteration_.left = alteration_.end - agenda_.now();
  if (alteration_.left > Duration()) {
    resume();
    return;
  }
  alteration_.claim->die->shift(alteration_.activity, UnitState::held, alteration_.claim->units);
  alteration_.state = Alteration::State::none;
  overtakes_ = 0;
  alteration_.done();
}

// It makes no progress while it stops, so one that would end first is left alone.
inline void DieTurns::suspend_if_wanted() {
  if (urgent_.empty() || alteration_.state != Alteration::State::running ||
      !alteration_.time_to_suspend || overtakes_ >= spec_.most_overtakes) {
    return;
  }
  const Duration time_to_suspend = *alteration_.time_to_suspend;
  alteration_.left = alteration_.end - agenda_.now();
  if (alteration_.left <= time_to_suspend) return;
  alteration_.state = Alteration::State::stopping;
  ++suspensions_;
  agenda_.after(time_to_suspend, *alteration_.cause, then<&DieTurns::suspended>(this));
}

void DieTurns::suspended() {
  const Agenda::ActingFor owner(agenda_, alteration_.claim->origin);
  give_up(*alteration_.claim, alteration_.activity);
  alteration_.state = Alteration::State::suspended;
  pass_on();
}

}  // namespace nearside
