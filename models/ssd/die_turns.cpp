#include "models/ssd/die_turns.hpp"

#include <utility>

namespace nearside {

void DieTurns::claim(const Claim& claim) {
  if (holder_ == nullptr) {
    take(*claim.die, UnitState::held);
    agenda_.post(claim.granted);
    return;
  }
  claim.die->add_waiting(1);
  (claim.reads && spec_.favours_reads() ? urgent_ : in_order_).push_back(claim);
  suspend_if_wanted();
}

void DieTurns::take(EnergyMonitor& die, UnitState state) {
  if (holder_ == nullptr && whole_ != nullptr) {
    whole_->shift(UnitState::idle, UnitState::first_activity, 1);
  }
  holder_ = &die;
  die.shift(UnitState::idle, state, 1);
}

void DieTurns::release() {
  holder_->shift(UnitState::held, UnitState::idle, 1);
  pass_on();
}

void DieTurns::pass_on() {
  const bool is_suspended = alteration_.state == Alteration::State::suspended;
  const bool others_wait = is_suspended || !in_order_.empty();
  const bool read_goes = !urgent_.empty() && (!others_wait || overtakes_ < spec_.most_overtakes);
  if (read_goes || (others_wait && !is_suspended)) {
    const Claim next = (read_goes ? urgent_ : in_order_).take_front();
    if (read_goes && others_wait) ++overtakes_;
    next.die->add_waiting(-1);
    take(*next.die, UnitState::held);
    agenda_.post(next.granted);
  } else if (is_suspended) {
    take(*alteration_.die, alteration_.activity);
    resume();
  } else {
    holder_ = nullptr;
    if (whole_ != nullptr) whole_->shift(UnitState::first_activity, UnitState::idle, 1);
  }
}

void DieTurns::alter(UnitState activity, Cause& cause, Duration time,
                     std::optional<Duration> time_to_suspend, Callback done) {
  holder_->shift(UnitState::held, activity, 1);
  alteration_ = {Alteration::State::none, holder_, activity, &cause,
                 time_to_suspend,         done,    {},       time};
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
  alteration_.left = alteration_.end - agenda_.now();
  if (alteration_.left > Duration()) {
    resume();
    return;
  }
  holder_->shift(alteration_.activity, UnitState::held, 1);
  alteration_.state = Alteration::State::none;
  overtakes_ = 0;
  alteration_.done();
}

// It makes no progress while it stops, so one that would end first is left alone.
void DieTurns::suspend_if_wanted() {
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
  holder_->shift(alteration_.activity, UnitState::idle, 1);
  alteration_.state = Alteration::State::suspended;
  pass_on();
}

}  // namespace nearside
