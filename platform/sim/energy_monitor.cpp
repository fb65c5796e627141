#include "platform/sim/energy_monitor.hpp"

#include <utility>

#include "platform/core/error.hpp"
#include "platform/sim/simulation.hpp"

namespace nearside {
namespace {

/// The same as a cast, which for so wide a number is a slow call.
double as_double(__uint128_t number) {
  return number <= INT64_MAX ? static_cast<double>(static_cast<std::int64_t>(number))
                             : static_cast<double>(number);
}

Energy energy_of(Power power, __uint128_t unit_picoseconds) {
  return Energy(power.value() * as_double(unit_picoseconds) / picoseconds_per_second);
}

}  // namespace

EnergyMonitor::EnergyMonitor(Simulation& simulation, Component component)
    : agenda_(simulation.agenda()),
      circuit_(simulation.meter().circuit(simulation.equipment_being_added())),
      equipment_(simulation.equipment_being_added()),
      idle_power_(component.idle_power),
      simulation_(simulation),
      is_shared_(simulation.tenants().size() > 1 && component.role != Role::holds),
      index_(simulation.enrol(*this)),
      part_(simulation.part_being_added()),
      component_(std::move(component)) {
  component_.group = part_.class_of(component_.group);
  component_.idle_key = part_.keys.full(component_.idle_key);
  component_.speed_key = part_.keys.full(component_.speed_key);
  for (Activity& activity : component_.activities)
    activity.power_key = part_.keys.full(activity.power_key);
  is_watched_ = is_shared_ || !simulation.tracers().empty();
  if (component_.activities.size() > most_activities)
    throw SimulationError(component_.name + " has more than four activities");
  Power most;
  for (std::size_t state = 0; state < states(); ++state) most = std::max(most, power_in(state));
  simulation.meter().rate(most * component_.units);
  for (std::size_t state = 0; state < states(); ++state)
    tallies_.at(state).level = PowerMeter::level_of(power_in(state));
  tallies_.front().units = component_.units;
  simulation.meter().change(equipment_, tallies_.front().level * component_.units, agenda_.now());
  simulation.on_ledger([this](Ledger& ledger) { count(ledger); });
}

void EnergyMonitor::count(Ledger& ledger) {
  const Instant now = agenda_.now();
  // The idle power may have changed during the sample, so its energy goes apart from its time.
  const auto at_idle_power = [&] { return energy_of(idle_power_, idle_time(now)); };
  const Energy before = at_idle_power();
  const Energy gained = ledger.gain(idle_surplus_ + before);
  skipped_ += ledger.gain(idle_time(now));
  for (std::size_t state = 1; state < states(); ++state) {
    const __uint128_t gain = ledger.gain(tallies_[state].total(now));
    tallies_[state].moment -= gain;
    skipped_ += gain;
  }
  idle_surplus_ += gained - (at_idle_power() - before);
  time_with_queue_ += ledger.gain(time_with_queue(now));
  ledger.count(bytes_);
}

Power EnergyMonitor::power_in(std::size_t state) const {
  constexpr auto first = static_cast<std::size_t>(UnitState::first_activity);
  if (state >= first) return component_.activities[state - first].power;
  return static_cast<UnitState>(state) == UnitState::idle ? idle_power_ : component_.held_power;
}

__uint128_t EnergyMonitor::idle_time(Instant until) const {
  __uint128_t time = (__uint128_t{until.value()} * component_.units) + skipped_;
  for (std::size_t state = 1; state < states(); ++state) time -= tallies_[state].total(until);
  return time;
}

void EnergyMonitor::tell_tracers() {
  const Instant now = agenda_.now();
  if (std::exchange(told_at_, now) == now) return;
  for (Tracer* tracer : simulation_.tracers()) tracer->will_change(*this, now);
}

void EnergyMonitor::prepare_shift(UnitState from, UnitState to, std::uint32_t units) {
  if (tallies_[static_cast<std::size_t>(from)].units < units) {
    throw SimulationError("the books do not balance: " + component_.name +
                          " left a state that it was not in");
  }
  if (is_watched_) tell_tracers();
  if (is_shared_ && std::max(from, to) >= UnitState::first_activity)
    charge_tenants(from, to, units);
  if (agenda_.now() > circuit_.due) simulation_.meter().catch_up(circuit_, agenda_.now());
}

// Which of a tenant's spells ends makes no difference to its sum. If it has none, the units are
// ended on another's behalf, as when a read suspends a program.
void EnergyMonitor::charge_tenants(UnitState from, UnitState to, std::uint32_t units) {
  const Instant now = agenda_.now();
  const std::uint16_t tenant = agenda_.origin().tenant;
  const auto draws_power = [this](UnitState state) {
    return state >= UnitState::first_activity &&
           tallies_[static_cast<std::size_t>(state)].level != 0;
  };
  for (std::uint32_t left = draws_power(from) ? units : 0; left > 0;) {
    auto spell = std::find_if(spells_.begin(), spells_.end(), [&](const Spell& each) {
      return each.activity == from && each.tenant == tenant;
    });
    if (spell == spells_.end()) {
      spell = std::find_if(spells_.begin(), spells_.end(),
                           [from](const Spell& each) { return each.activity == from; });
    }
    const std::uint32_t ended = std::min(left, spell->units);
    const Power power = power_in(static_cast<std::size_t>(from)) * ended;
    simulation_.tenant(spell->tenant)
        .charge(equipment_, Energy(power.value() * to_seconds(now - spell->since)));
    left -= ended;
    spell->units -= ended;
    if (spell->units > 0) continue;
    *spell = spells_.back();
    spells_.pop_back();
  }
  if (draws_power(to)) {
    Spell& spell = spells_.emplace_back();
    spell.since = now;
    spell.units = units;
    spell.tenant = tenant;
    spell.activity = to;
  }
}

void EnergyMonitor::set_idle_power(Power power) {
  const Instant now = agenda_.now();
  tell_tracers();
  Tally& idle = tallies_[static_cast<std::size_t>(UnitState::idle)];
  idle_surplus_ += energy_of(std::exchange(idle_power_, power) - power, idle_time(now));
  const PowerMeter::Level before = std::exchange(idle.level, PowerMeter::level_of(power));
  simulation_.meter().change(equipment_, (idle.level - before) * idle.units, now);
}

UnitState EnergyMonitor::state() const {
  std::size_t state = states() - 1;
  while (state > 0 && tallies_[state].units == 0) --state;
  return static_cast<UnitState>(state);
}

Power EnergyMonitor::power() const {
  Power total;
  for (std::size_t state = 0; state < states(); ++state)
    total += power_in(state) * tallies_[state].units;
  return total;
}

Energy EnergyMonitor::energy_above_idle(std::size_t activity, Instant until) const {
  const auto state = static_cast<std::size_t>(activity_state(activity));
  return energy_of(power_in(state) - component_.idle_power, tallies_[state].total(until));
}

Usage EnergyMonitor::usage(Instant until) const {
  // Times are added up as whole numbers, so that rounding cannot take a utilisation above 1.
  const auto mean_seconds = [this](__uint128_t unit_picoseconds) {
    return as_double(unit_picoseconds) / component_.units / picoseconds_per_second;
  };
  __uint128_t busy = 0;
  Energy active_energy;
  for (auto state = static_cast<std::size_t>(UnitState::first_activity); state < states();
       ++state) {
    busy += tallies_[state].total(until);
    active_energy += energy_of(power_in(state), tallies_[state].total(until));
  }
  const __uint128_t held = tallies_[static_cast<std::size_t>(UnitState::held)].total(until);
  const __uint128_t idle = idle_time(until);
  return {mean_seconds(busy), mean_seconds(held), mean_seconds(idle), active_energy,
          idle_surplus_ + energy_of(idle_power_, idle) + energy_of(component_.held_power, held)};
}

}  // namespace nearside
