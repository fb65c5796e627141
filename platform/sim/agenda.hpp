#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <queue>
#include <vector>

#include "platform/sim/callback.hpp"
#include "platform/sim/kernel.hpp"

namespace nearside {

/// Runs the callbacks of all hardware from one SystemC method: in order of time, and within an
/// instant in the order they were asked for. A callback never runs inside the call that posts it.
class Agenda : public sc_core::sc_module {
 public:
  explicit Agenda(const sc_core::sc_module_name& name);

  [[nodiscard]] Instant now() const { return from_kernel_time(kernel_->time_stamp()); }

  /// In this instant. It costs no kernel event.
  void post(Callback callback) {
    if (!dispatching_ && ready_.empty()) posted_.notify();
    ready_.push_back(callback);
  }

  void after(Duration delay, Callback callback);
  /// The same, for what must not prolong a run, such as an idle disk's spinning down.
  void after_timeout(Duration delay, Callback callback);

  /// For when the program has ended: drops the timeouts, and any that are asked for from now on.
  void wind_down();
  /// Has the callback posted at that moment.
  void on_winding_down(Callback callback) { last_calls_.push_back(callback); }
  [[nodiscard]] bool is_winding_down() const { return winding_down_; }

  /// Stops the simulation. The kernel would rewrap an exception and lose its type.
  void fail(std::exception_ptr failure);
  void rethrow_failure() const;

  /// Has `heartbeat` called every few hundred events.
  void set_heartbeat(std::function<void()> heartbeat) { heartbeat_ = std::move(heartbeat); }

 private:
  struct Entry {
    Instant time;
    std::uint64_t order;
    Callback callback;
    bool is_timeout;

    bool operator>(const Entry& other) const {
      return time != other.time ? time > other.time : order > other.order;
    }
  };

  void schedule(Duration delay, Callback callback, bool is_timeout);
  void dispatch();
  void run_due_callbacks();

  const sc_core::sc_simcontext* kernel_ = sc_core::sc_get_curr_simcontext();
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> timed_;
  std::vector<Callback> ready_;
  std::vector<Callback> running_;  ///< Those post to `ready_` meanwhile.
  std::vector<Callback> last_calls_;
  std::uint64_t entries_made_ = 0;
  std::uint64_t dispatches_ = 0;
  bool dispatching_ = false;
  bool winding_down_ = false;
  sc_core::sc_event posted_;
  sc_core::sc_event due_;
  std::exception_ptr failure_;
  std::function<void()> heartbeat_;
};

}  // namespace nearside
