#pragma once

#include <cstdint>
#include <cstring>
#include <exception>
#include <functional>
#include <vector>

#include "platform/core/fifo.hpp"
#include "platform/sim/callback.hpp"
#include "platform/sim/critical_path.hpp"
#include "platform/sim/kernel.hpp"
#include "platform/sim/pool.hpp"
#include "platform/sim/timetable.hpp"

namespace nearside {

/// Runs the callbacks of all hardware from one SystemC method: in order of time, and within an
/// instant in the order they were asked for. A callback never runs inside the call that posts it.
class Agenda : public sc_core::sc_module {
 public:
  explicit Agenda(const sc_core::sc_module_name& name);

  [[nodiscard]] Instant now() const { return dispatching_ ? instant_ : kernel_time(); }

  /// In this instant. It costs no kernel event.
  [[gnu::always_inline]] void post(Callback callback) { post(callback, origin()); }
  [[gnu::always_inline]] void post(Callback callback, const Origin& behalf) {
    Posted& posted = ready_.append();
    posted.callback = callback;
    posted.chain = &path_.current();
    posted.origin = behalf;
    if (!dispatching_) posted_from_outside();
  }

  void after(Duration delay, Cause& cause, Callback callback);
  void after(Duration delay, Callback callback) { after(delay, path_.unknown_cause(), callback); }
  /// The same, for what must not prolong a run, such as an idle disk's spinning down.
  void after_timeout(Duration delay, Cause& cause, Callback callback);
  void after_timeout(Duration delay, Callback callback) {
    after_timeout(delay, path_.unknown_cause(), callback);
  }

  /// Of the running callback, and so of those that it asks for.
  [[nodiscard]] const Origin& origin() const { return path_.origin(); }
  void act_for(const Origin& origin) { path_.set_origin(origin); }
  /// The same for as long as it lasts: for taking up what has waited in a queue.
  class ActingFor {
   public:
    ActingFor(Agenda& agenda, const Origin& origin) : agenda_(agenda) {
      std::memcpy(&outer_, &agenda.origin(), sizeof outer_);
      agenda.act_for(origin);
    }
    ~ActingFor() { agenda_.path_.restore_origin(outer_); }
    ActingFor(const ActingFor&) = delete;
    ActingFor& operator=(const ActingFor&) = delete;

   private:
    Agenda& agenda_;
    std::uint64_t outer_ = 0;
  };

  CriticalPath& critical_path() { return path_; }
  [[nodiscard]] const CriticalPath& critical_path() const { return path_; }

  /// Lets it go from one instant to the next without the kernel, as in TLM's temporal decoupling.
  /// That changes no result, provided that there is no other process, and that callbacks read the
  /// time from `now` and leave the kernel alone.
  void run_alone() { runs_alone_ = true; }
  [[nodiscard]] bool runs_alone() const { return runs_alone_; }
  /// From a callback: has this one called when no other is left in the instant. Unless the agenda
  /// runs alone, it may notify events and spawn threads, but not post.
  void after_callbacks(Callback callback) { last_in_instant_.push_back(callback); }

  /// For when the program has ended: drops the timeouts, and any that are asked for from now on.
  void wind_down();
  /// Has the callback posted at that moment.
  void on_winding_down(Callback callback) { last_calls_.push_back(callback); }
  [[nodiscard]] bool is_winding_down() const { return winding_down_; }

  /// Stops the simulation. The kernel would rewrap an exception and lose its type.
  void fail(std::exception_ptr failure);
  void rethrow_failure() const;

  /// The callbacks that wait for their time.
  [[nodiscard]] const Timetable& timetable() const { return timed_; }
  /// Has `heartbeat` called every few hundred events.
  void set_heartbeat(std::function<void()> heartbeat) { heartbeat_ = std::move(heartbeat); }

 private:
  struct Posted {
    Callback callback;
    const CriticalPath::Chain* chain = nullptr;
    Origin origin;
  };

  struct Timed : Appointment {
    Callback callback;
    Origin origin;
    CriticalPath::Chain chain;
  };

  [[nodiscard]] Instant kernel_time() const { return from_kernel_time(kernel_->time_stamp()); }
  [[gnu::noinline]] void schedule(Duration delay, Cause& cause, Callback callback, bool is_timeout);
  Timed& add_timed(Instant now, Duration delay, Cause& cause, Callback callback, bool is_timeout);
  [[gnu::noinline]] void posted_from_outside();
  [[gnu::noinline]] void scheduled_from_outside(Duration delay);
  void dispatch();
  void forget_finished();
  void run_instant();
  void run_callbacks();

  const sc_core::sc_simcontext* kernel_ = sc_core::sc_get_curr_simcontext();
  bool dispatching_ = false;
  Instant instant_;  ///< While it dispatches. It may be ahead of the kernel.
  Fifo<Posted> ready_{512};
  CriticalPath path_;
  Pool<Timed> pool_;
  Appointment* finished_ = nullptr;  ///< Those of this instant, whose chains are still in use.
  Timetable timed_;
  Fifo<Callback> last_in_instant_;
  std::vector<Callback> last_calls_;
  std::uint64_t instants_ = 0;
  bool runs_alone_ = false;
  bool winding_down_ = false;
  sc_core::sc_event posted_;
  sc_core::sc_event due_;
  std::exception_ptr failure_;
  std::function<void()> heartbeat_;
};

}  // namespace nearside
