#pragma once

#include <cstdint>
#include <utility>

#include "platform/sim/class_queue.hpp"
#include "platform/sim/pool.hpp"
#include "platform/sim/simulation.hpp"

namespace nearside {

/// A fair counting semaphore over a component's units, which also keeps its time and energy.
/// Units go to requests in order of arrival, unless it arbitrates, and by callback, so waiting
/// costs no thread. (sc_semaphore would need one, and lets a releasing thread take the unit
/// straight back.)
class Resource {
 public:
  Resource(Simulation& simulation, Component component);

  /// Before it is used: has it serve the classes of requests by these rules.
  void arbitrate(const Arbitration& rules) { queue_.arbitrate(rules); }
  /// Whether it arbitrates, and a request of a higher class waits.
  [[nodiscard]] bool is_wanted_above(Priority priority) const {
    return queue_.has_any_above(priority);
  }

  /// Calls back once the units are held.
  void acquire(Callback granted, std::uint32_t units = 1);
  /// Holds them at once, if that passes nobody.
  [[nodiscard]] bool try_acquire(std::uint32_t units = 1) {
    if (!has_room_for(units)) return false;
    take(UnitState::held, units);
    return true;
  }
  void release(std::uint32_t units = 1);

  /// Between these two, a held unit is busy.
  void begin(UnitState activity = UnitState::first_activity) {
    monitor_.shift(UnitState::held, activity, 1);
  }
  void end(UnitState activity = UnitState::first_activity, Bytes moved = {}) {
    monitor_.shift(activity, UnitState::held, 1);
    monitor_.add_bytes(moved);
  }

  /// The same steps in fewer calls, for one unit. To `hold` or `occupy` it needs room.
  [[nodiscard]] bool has_room_for(std::uint32_t units) const {
    return monitor_.queue_depth() == 0 && units <= monitor_.idle_units();
  }
  [[gnu::always_inline]] void hold() { take(UnitState::held, 1); }
  [[gnu::always_inline]] void occupy() { take(UnitState::first_activity, 1); }
  [[gnu::always_inline]] void vacate(Bytes moved) {
    monitor_.add_bytes(moved);
    hand_over(UnitState::first_activity, 1);
  }

  /// For one that has found no room. It is called from within the call that makes room, so it must
  /// hold or occupy the unit, and do no more than start a delay or join a queue.
  void wait_for_room(Callback taker) { enqueue(taker, 1, true); }

  /// All four steps: waits for the units, keeps them busy for `time`, and calls back.
  void use(Duration time, Bytes moved, Callback done, std::uint32_t units = 1);
  /// The same for one unit, ahead of all that wait but for others like it.
  void use_first(Duration time, Bytes moved, Callback done);

  [[nodiscard]] std::uint32_t units() const { return monitor_.component().units; }
  /// Of the time in `use`, and for whoever times a held unit.
  [[nodiscard]] Cause& cause() const { return cause_; }
  EnergyMonitor& monitor() { return monitor_; }
  [[nodiscard]] const EnergyMonitor& monitor() const { return monitor_; }

 private:
  /// A call of `use` in progress.
  struct Use {
    Resource* resource = nullptr;
    Duration time;
    Bytes moved;
    Callback done;
    std::uint32_t units = 0;

    void begin();
    void finish();
  };

  struct Claim {
    Callback granted;
    Origin origin;
    std::uint32_t units = 0;
    bool takes_them = false;  ///< As in `wait_for_room`.
  };

  [[gnu::always_inline]] void take(UnitState state, std::uint32_t units) {
    monitor_.shift(UnitState::idle, state, units);
  }
  [[gnu::always_inline]] void hand_over(UnitState from, std::uint32_t units) {
    monitor_.shift(from, UnitState::idle, units);
    if (monitor_.queue_depth() > 0) serve_queue();
  }
  [[gnu::always_inline]] void enqueue(Callback granted, std::uint32_t units, bool takes_them) {
    monitor_.add_waiting(1);
    Claim& claim = queue_.append(agenda_.origin().priority);
    claim.granted = granted;
    claim.origin = agenda_.origin();
    claim.units = units;
    claim.takes_them = takes_them;
    // It may now be ahead of one that waits for more units than are free.
    if (monitor_.idle_units() > 0 && queue_.heeds_classes()) serve_queue();
  }
  void serve_queue();
  void grant(const Claim& claim);

  Agenda& agenda_;
  Cause& cause_;
  Fifo<Claim> urgent_;
  ClassQueue<Claim> queue_;
  Pool<Use> uses_;
  EnergyMonitor monitor_;
};

/// One unit of a Resource, held on behalf of whoever has this: a buffer page with data in it.
class Lease {
 public:
  void take_over(Resource& resource) { resource_ = &resource; }
  /// Does nothing if nothing is held.
  void release() {
    if (resource_ != nullptr) std::exchange(resource_, nullptr)->release();
  }

 private:
  Resource* resource_ = nullptr;
};

}  // namespace nearside
