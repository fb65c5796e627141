#include "platform/sim/energy_monitor.hpp"

#include <utility>

#include "platform/core/error.hpp"
#include "platform/sim/simulation.hpp"

namespace nearside {

EnergyMonitor::EnergyMonitor(Simulation& simulation, Component component)
    : agenda_(simulation.agenda()),
      circuit_(simulation.meter().circuit(simulation.equipment_being_added())),
      equipment_(simulation.equipment_being_added()),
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
  Power most = std::max(component_.idle_power, component_.held_power);
  for (const Activity& activity : component_.activities) most = std::max(most, activity.power);
  simulation.meter().rate(most * component_.units);
  tallies_.reserve(static_cast<std::size_t>(activity_state(component_.activities.size())));
  tallies_.emplace_back(component_.idle_power).units = component_.units;
  tallies_.emplace_back(component_.held_power);
  for (const Activity& activity : component_.activities) tallies_.emplace_back(activity.power);
  simulation.meter().change(equipment_, tallies_.front().level * component_.units, agenda_.now());
  simulation.on_ledger([this](Ledger& ledger) { count(ledger); });
}

void EnergyMonitor::count(Ledger& ledger) {
  const Instant now = agenda_.now();
  // The idle power may have changed during the sample, so its energy goes apart from its time.
  const auto at_idle_power = [&] {
    return Energy(tallies_.front().power.value() * static_cast<double>(idle_time(now)) /
                  picoseconds_per_second);
  };
  const Energy before = at_idle_power();
  const Energy gained = ledger.gain(idle_surplus_ + before);
  skipped_ += ledger.gain(idle_time(now));
  for (auto tally = tallies_.begin() + 1; tally != tallies_.end(); ++tally) {
    const __uint128_t gain = ledger.gain(tally->total(now));
    tally->moment -= gain;
    skipped_ += gain;
  }
  idle_surplus_ += gained - (at_idle_power() - before);
  time_with_queue_ += ledger.gain(time_with_queue(now));
  ledger.count(bytes_);
}

__uint128_t EnergyMonitor::idle_time(Instant until) const {
  __uint128_t time = (__uint128_t{until.value()} * component_.units) + skipped_;
  for (auto tally = tallies_.begin() + 1; tally != tallies_.end(); ++tally)
    time -= tally->total(until);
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
    const Power power = tallies_[static_cast<std::size_t>(from)].power * ended;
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
  idle_surplus_ += Energy((idle.power - power).value() * static_cast<double>(idle_time(now)) /
                          picoseconds_per_second);
  idle.power = power;
  const PowerMeter::Level before = std::exchange(idle.level, PowerMeter::level_of(power));
  simulation_.meter().change(equipment_, (idle.level - before) * idle.units, now);
}

UnitState EnergyMonitor::state() const {
  std::size_t state = tallies_.size() - 1;
  while (state > 0 && tallies_[state].units == 0) --state;
  return static_cast<UnitState>(state);
}

Power EnergyMonitor::power() const {
  Power total;
  for (const Tally& tally : tallies_) total += tally.power * tally.units;
  return total;
}

Energy EnergyMonitor::energy_above_idle(std::size_t activity, Instant until) const {
  const Tally& tally = tallies_[static_cast<std::size_t>(activity_state(activity))];
  return Energy((tally.power - component_.idle_power).value() *
                static_cast<double>(tally.total(until)) / picoseconds_per_second);
}

Usage EnergyMonitor::usage(Instant until) const {
  // Times are added up as whole numbers, so that rounding cannot take a utilisation above 1.
  const auto mean_seconds = [this](__uint128_t unit_picoseconds) {
    return static_cast<double>(unit_picoseconds) / component_.units / picoseconds_per_second;
  };
  const auto energy = [](const Tally& tally, __uint128_t unit_picoseconds) {
    return Energy(tally.power.value() * static_cast<double>(unit_picoseconds) /
                  picoseconds_per_second);
  };
  const Tally& held = tallies_[static_cast<std::size_t>(UnitState::held)];
  __uint128_t busy = 0;
  Energy active_energy;
  for (auto state = static_cast<std::size_t>(UnitState::first_activity); state < tallies_.size();
       ++state) {
    busy += tallies_[state].total(until);
    active_energy += energy(tallies_[state], tallies_[state].total(until));
  }
  const __uint128_t idle = idle_time(until);
  return {mean_seconds(busy), mean_seconds(held.total(until)), mean_seconds(idle), active_energy,
          idle_surplus_ + energy(tallies_.front(), idle) + energy(held, held.total(until))};
}

}  // namespace nearside
