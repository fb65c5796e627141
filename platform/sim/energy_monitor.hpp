#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "platform/sim/agenda.hpp"
#include "platform/sim/part.hpp"
#include "platform/sim/power_meter.hpp"
#include "platform/sim/tracer.hpp"

namespace nearside {

class Simulation;

/// Something that a component does, and the power that one unit of it draws meanwhile.
struct Activity {
  std::string name;
  Power power;
  std::string power_key = {};  // NOLINT(readability-redundant-member-init)
};

/// A leaf of the system: one or more identical units, such as the cores of a processor.
/// It names the configuration keys behind its values, so that a result can say what it rests on.
struct Component {
  std::string name;   ///< Its path in the module tree.
  std::string group;  ///< Its class, in the plural, as tables show it: "NAND buses".
  std::uint32_t units = 1;
  Power idle_power;  ///< Of a unit.
  Power held_power;  ///< Of a unit that is claimed but not working, as when it waits for a bus.
  std::vector<Activity> activities;
  std::string idle_key = {};  // NOLINT(readability-redundant-member-init)
  /// Of the rate of a Resource's first activity, or of a buffer's size.
  std::string speed_key = {};  // NOLINT(readability-redundant-member-init)

  Role role = Role::works;

  static Component with_one_activity(std::string name, std::string group, std::uint32_t units,
                                     Power idle_power, Activity activity, std::string idle_key = {},
                                     std::string speed_key = {}) {
    return {std::move(name),     std::move(group),    units,
            idle_power,          idle_power,          {std::move(activity)},
            std::move(idle_key), std::move(speed_key)};
  }

  /// Its units are pages. They are only ever held, never busy, and its power counts as part of
  /// the memory or logic that it is made of.
  static Component buffer(std::string name, std::string group, std::uint32_t pages,
                          std::string size_key = {}) {
    return {std::move(name),     std::move(group), pages, {}, {}, {}, {},
            std::move(size_key), Role::holds};
  }

  /// It draws the same whatever happens, and counts as idle.
  static Component constant_load(std::string name, std::string group, std::uint32_t units,
                                 Power power, std::string key = {}) {
    return with_one_activity(std::move(name), std::move(group), units, power, {"on", power},
                             std::move(key))
        .as(Role::holds);
  }

  [[nodiscard]] Component as(Role its_role) && {
    role = its_role;
    return std::move(*this);
  }

  [[nodiscard]] bool is_buffer() const { return activities.empty(); }
};

/// The state of a unit: idle, held, or busy with one of the component's activities.
enum class UnitState : std::uint8_t { idle, held, first_activity };

constexpr UnitState activity_state(std::size_t activity) {
  return static_cast<UnitState>(static_cast<std::size_t>(UnitState::first_activity) + activity);
}

/// What a component did in a span of time. Times are averages over its units.
struct Usage {
  double busy_seconds = 0;
  double held_seconds = 0;
  double idle_seconds = 0;
  Energy active_energy;  ///< All that was drawn while busy.
  Energy idle_energy;    ///< All that was drawn while idle or held.

  [[nodiscard]] Energy energy() const { return active_energy + idle_energy; }
};

/// Counts a component's units in each state and integrates their time at each change, so that
/// utilisation, energy and traces all follow from the same events. Nothing samples.
class EnergyMonitor {
 public:
  EnergyMonitor(Simulation& simulation, Component component);
  EnergyMonitor(const EnergyMonitor&) = delete;
  EnergyMonitor& operator=(const EnergyMonitor&) = delete;
  ~EnergyMonitor() = default;

  void shift(UnitState from, UnitState to, std::uint32_t units);
  /// From now on, as when a disk spins down: it draws less, and is still idle.
  void set_idle_power(Power power);
  void add_waiting(std::int64_t requests);
  void add_bytes(Bytes bytes) { bytes_ += bytes; }
  /// From now on it tells the simulation's tracers of each change.
  void watch() { is_watched_ = true; }

  [[nodiscard]] const Component& component() const { return component_; }
  /// Its place among the simulation's monitors.
  [[nodiscard]] std::size_t index() const { return index_; }
  [[nodiscard]] Equipment equipment() const { return equipment_; }
  [[nodiscard]] const Part& part() const { return part_; }
  [[nodiscard]] Bytes bytes() const { return bytes_; }
  [[nodiscard]] std::uint64_t queue_depth() const { return waiting_; }
  /// The time for which anything has waited for it.
  [[nodiscard]] Duration time_with_queue(Instant until) const {
    return time_with_queue_ + (waiting_ > 0 ? until - queue_since_ : Duration());
  }
  [[nodiscard]] std::uint32_t idle_units() const { return tallies_.front().units; }
  [[nodiscard]] std::uint32_t units_in_use() const { return component_.units - idle_units(); }
  /// The last in the order of UnitState that any unit is in.
  [[nodiscard]] UnitState state() const;
  [[nodiscard]] Power power() const;
  /// From the start to `until`, which is no earlier than the last change.
  [[nodiscard]] Usage usage(Instant until) const;
  /// The same for what an activity has drawn beyond the idle power.
  [[nodiscard]] Energy energy_above_idle(std::size_t activity, Instant until) const;

 private:
  static constexpr std::size_t most_activities = 4;

  struct Tally {
    /// The sum of each change of `units` times its time. It may wrap, which leaves `total` right.
    /// The idle one does without; see `idle_time`.
    __uint128_t moment = 0;
    PowerMeter::Level level = 0;  ///< Of a unit.
    std::uint32_t units = 0;

    /// In picoseconds, summed over the units.
    [[nodiscard]] __uint128_t total(Instant until) const {
      return (__uint128_t{until.value()} * units) - moment;
    }
  };

  /// The time that some units are busy for a tenant.
  struct Spell {
    Instant since;
    std::uint32_t units = 0;
    std::uint16_t tenant = 0;
    UnitState activity = UnitState::first_activity;
  };

  [[nodiscard]] std::size_t states() const {
    return static_cast<std::size_t>(activity_state(component_.activities.size()));
  }
  /// Of a unit.
  [[nodiscard]] Power power_in(std::size_t state) const;
  /// What the others leave of the time, as their `total` counts it.
  [[nodiscard]] __uint128_t idle_time(Instant until) const;
  void count(Ledger& ledger);
  /// What few changes need: the meter's windows, the tracers, the tenants and a fault in the books.
  [[gnu::noinline]] void prepare_shift(UnitState from, UnitState to, std::uint32_t units);
  void charge_tenants(UnitState from, UnitState to, std::uint32_t units);
  [[gnu::noinline]] void tell_tracers();

  const Agenda& agenda_;
  PowerMeter::Circuit& circuit_;
  bool is_watched_ = false;  ///< By tracers, or for its tenants' shares.
  Equipment equipment_;
  std::uint64_t waiting_ = 0;
  Instant queue_since_;
  Duration time_with_queue_;
  Bytes bytes_;
  /// By UnitState. They lie with the above, as a change is mostly the first use for a while.
  std::array<Tally, static_cast<std::size_t>(activity_state(most_activities))> tallies_{};
  Power idle_power_;
  Simulation& simulation_;
  bool is_shared_;  ///< It works for several tenants.
  Instant told_at_ = Timetable::never;
  __uint128_t skipped_ = 0;  ///< By a fast-forward, summed over the units.
  Energy idle_surplus_;      ///< What was drawn beyond the idle power, before that was changed.
  std::size_t index_;
  const Part& part_;
  Component component_;
  std::vector<Spell> spells_;
};

// These run dozens of times for each request, and are much shorter with constant arguments.

[[gnu::always_inline]] inline void EnergyMonitor::shift(UnitState from, UnitState to,
                                                        std::uint32_t units) {
  const Instant now = agenda_.now();
  Tally& leaving = tallies_[static_cast<std::size_t>(from)];
  Tally& entering = tallies_[static_cast<std::size_t>(to)];
  const PowerMeter::Level step = entering.level - leaving.level;
  if (is_watched_ || leaving.units < units || (step != 0 && now > circuit_.due))
    prepare_shift(from, to, units);
  const __uint128_t moment = __uint128_t{now.value()} * units;
  leaving.units -= units;
  entering.units += units;
  if (from != UnitState::idle) leaving.moment -= moment;
  if (to != UnitState::idle) entering.moment += moment;
  if (step != 0) circuit_.gauge.change(step * units, now);
}

[[gnu::always_inline]] inline void EnergyMonitor::add_waiting(std::int64_t requests) {
  if (is_watched_) tell_tracers();
  if (waiting_ == 0) queue_since_ = agenda_.now();
  waiting_ += static_cast<std::uint64_t>(requests);
  if (waiting_ == 0) time_with_queue_ += agenda_.now() - queue_since_;
}

}  // namespace nearside
