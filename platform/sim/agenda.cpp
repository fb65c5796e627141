#include "platform/sim/agenda.hpp"

#include <utility>

#include "platform/core/error.hpp"

namespace nearside {
namespace {

constexpr std::uint64_t dispatches_per_heartbeat = 256;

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

void Agenda::after(Duration delay, Callback callback) {
  schedule(delay, callback, false);
}

void Agenda::after_timeout(Duration delay, Callback callback) {
  if (!winding_down_) schedule(delay, callback, true);
}

void Agenda::wind_down() {
  winding_down_ = true;
  for (const Callback callback : last_calls_) post(callback);
  for (auto all = std::exchange(timed_, {}); !all.empty(); all.pop()) {
    if (!all.top().is_timeout) timed_.push(all.top());
  }
  due_.cancel();
  if (!timed_.empty()) due_.notify(to_kernel_time(timed_.top().time - now()));
}

void Agenda::schedule(Duration delay, Callback callback, bool is_timeout) {
  if (delay == Duration()) {
    post(callback);
    return;
  }
  if (delay > longest_duration - now()) throw_time_overflow();
  timed_.push({now() + delay, entries_made_++, callback, is_timeout});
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
    run_due_callbacks();
    if (heartbeat_ && ++dispatches_ % dispatches_per_heartbeat == 0) heartbeat_();
    if (!timed_.empty()) due_.notify(to_kernel_time(timed_.top().time - now()));
  } catch (...) {
    fail(std::current_exception());
  }
  dispatching_ = false;
}

void Agenda::run_due_callbacks() {
  for (; !timed_.empty() && timed_.top().time == now(); timed_.pop()) {
    ready_.push_back(timed_.top().callback);
  }
  while (!ready_.empty()) {
    running_.swap(ready_);
    for (const Callback callback : running_) callback();
    running_.clear();
  }
}

}  // namespace nearside
