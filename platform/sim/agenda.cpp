#include "platform/sim/agenda.hpp"

#include <utility>

#include "platform/core/error.hpp"

namespace nearside {
namespace {

constexpr std::uint64_t instants_per_heartbeat = 256;

}  // namespace

Agenda::Agenda(const sc_core::sc_module_name& name) : sc_module(name) {
  if (sc_core::sc_get_time_resolution() != sc_core::sc_time(1, sc_core::SC_PS)) {
    throw SimulationError("the models need SystemC's default time resolution of 1 ps");
  }
  // It also runs once at the start, for whatever was posted during elaboration.
  sc_core::sc_spawn_options options;
  options.spawn_method();
  options.set_sensitivity(&posted_);
  options.set_sensitivity(&due_);
  sc_core::sc_spawn([this] { dispatch(); }, "dispatch", &options);
  dispatching_ = true;
}

void Agenda::after_timeout(Duration delay, Callback callback) {
  if (winding_down_) return;
  if (delay == Duration()) {
    post(callback);
  } else {
    schedule(delay, callback, true);
  }
}

void Agenda::wind_down() {
  winding_down_ = true;
  for (const Callback callback : last_calls_) post(callback);
  timed_.drop_timeouts();
  due_.cancel();
  if (!timed_.empty()) due_.notify(to_kernel_time(timed_.first_time() - now()));
}

void Agenda::schedule(Duration delay, Callback callback, bool is_timeout) {
  if (delay > longest_duration - now()) throw_time_overflow();
  timed_.add(now() + delay, callback, is_timeout);
  if (!dispatching_) due_.notify(to_kernel_time(delay));
}

void Agenda::fail(std::exception_ptr failure) {
  if (!failure_) failure_ = std::move(failure);
  sc_core::sc_pause();
}

void Agenda::rethrow_failure() const {
  if (failure_) std::rethrow_exception(failure_);
}

void Agenda::dispatch() {
  if (failure_) return;
  dispatching_ = true;
  try {
    if (runs_ahead_) due_.cancel();
    // A thread that is yet to run in this instant may ask for something sooner than what is next.
    const bool is_alone = runs_ahead_ && !sc_core::sc_pending_activity_at_current_time(kernel_);
    run_instant();
    while (is_alone && for_kernel_.empty() && !timed_.empty()) {
      lead_ += timed_.first_time() - now();
      run_instant();
    }
    hand_back_to_kernel();
  } catch (...) {
    fail(std::current_exception());
  }
  dispatching_ = false;
}

void Agenda::run_instant() {
  const Instant instant = now();
  while (!timed_.empty() && timed_.first_time() == instant) ready_.push_back(timed_.take_first());
  while (!ready_.empty()) ready_.take_front()();
  if (++instants_ % instants_per_heartbeat == 0 && heartbeat_) heartbeat_();
}

void Agenda::hand_back_to_kernel() {
  if (lead_ > Duration()) {
    due_.notify(to_kernel_time(std::exchange(lead_, {})));
    return;
  }
  while (!for_kernel_.empty()) for_kernel_.take_front()();
  if (timed_.empty()) return;
  // To run ahead again it needs only a delta cycle, in which the threads have their turn.
  due_.notify(to_kernel_time(runs_ahead_ ? Duration() : timed_.first_time() - now()));
}

}  // namespace nearside
