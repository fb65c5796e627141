#include "platform/sim/agenda.hpp"

#include <utility>

#include "platform/core/error.hpp"
#include "platform/sim/sanitizer.hpp"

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

[[gnu::always_inline]] inline Agenda::Timed& Agenda::add_timed(Instant now, Duration delay,
                                                               Cause& cause, Callback callback,
                                                               bool is_timeout) {
  Timed& timed = pool_.take();
  timed.callback = callback;
  timed.origin = path_.origin();
  path_.extend(delay, cause, timed.chain);
  timed_.add(timed, now, delay, is_timeout);
  return timed;
}

// The usual case makes no call that it has to return from, and so saves no registers.
void Agenda::after(Duration delay, Cause& cause, Callback callback) {
  const bool is_in_range = delay.value() - 1 < (longest_duration - instant_).value();
  if (is_in_range && dispatching_ && cause.is_enrolled() && !pool_.is_dry() && !path_.is_shared()) {
    add_timed(instant_, delay, cause, callback, false);
  } else {
    schedule(delay, cause, callback, false);
  }
}

void Agenda::after_timeout(Duration delay, Cause& cause, Callback callback) {
  if (!winding_down_) schedule(delay, cause, callback, true);
}

void Agenda::wind_down() {
  winding_down_ = true;
  for (const Callback callback : last_calls_) post(callback);
  timed_.drop_timeouts();
  due_.cancel();
  // In a callback the kernel's time may lag, and the dispatch ends with its own notification.
  if (!dispatching_ && !timed_.empty()) scheduled_from_outside(timed_.first_time() - now());
}

void Agenda::schedule(Duration delay, Cause& cause, Callback callback, bool is_timeout) {
  if (delay == Duration()) {
    post(callback);
    return;
  }
  if (delay > longest_duration - now()) throw_time_overflow();
  if (!cause.is_enrolled()) path_.enrol(cause);
  if (path_.is_shared()) path_.rejoin(cause);
  Timed& timed = add_timed(now(), delay, cause, callback, is_timeout);
  if (path_.is_shared()) path_.mark(cause, timed.chain);
  if (!dispatching_) scheduled_from_outside(delay);
}

void Agenda::posted_from_outside() {
  if (ready_.size() == 1) posted_.notify();
}

void Agenda::scheduled_from_outside(Duration delay) {
  due_.notify(to_kernel_time(delay));
}

void Agenda::fail(std::exception_ptr failure) {
  if (!failure_) failure_ = std::move(failure);
  sc_core::sc_pause();
}

void Agenda::rethrow_failure() const {
  if (failure_) std::rethrow_exception(failure_);
}

void Agenda::dispatch() {
  note_return_to_main_stack();
  if (failure_) return;
  dispatching_ = true;
  try {
    if (runs_alone_) due_.cancel();
    if (kernel_time() != instant_ && ready_.empty()) forget_finished();
    instant_ = kernel_time();
    run_instant();
    while (runs_alone_ && !timed_.empty()) {
      forget_finished();
      instant_ = timed_.first_time();
      run_instant();
    }
    // The kernel has to catch up with the last instant, or to come to the next.
    const Instant due = timed_.empty() ? instant_ : timed_.first_time();
    if (due > kernel_time()) due_.notify(to_kernel_time(due - kernel_time()));
  } catch (...) {
    fail(std::current_exception());
  }
  dispatching_ = false;
}

inline void Agenda::forget_finished() {
  for (Appointment* each = std::exchange(finished_, nullptr); each != nullptr;
       each = each->follower)
    pool_.give_back(static_cast<Timed&>(*each));
}

[[gnu::always_inline]] inline void Agenda::run_instant() {
  while (timed_.first_time() == instant_) {
    auto& timed = static_cast<Timed&>(timed_.take_first());
    timed.follower = std::exchange(finished_, &timed);
    path_.resume(timed.chain, timed.origin);
    timed.callback();
  }
  run_callbacks();
  // Coroutines that were woken together take their turns before the hardware has its next.
  while (!last_in_instant_.empty()) {
    for (std::size_t left = last_in_instant_.size(); left > 0; --left)
      last_in_instant_.take_front()();
    run_callbacks();
  }
  if (++instants_ % instants_per_heartbeat == 0 && heartbeat_) heartbeat_();
}

inline void Agenda::run_callbacks() {
  while (!ready_.empty()) {
    const Posted& next = ready_.front();
    ready_.pop_front();
    path_.resume(*next.chain, next.origin);
    next.callback();
  }
}

}  // namespace nearside
