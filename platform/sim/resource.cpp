#include "platform/sim/resource.hpp"

namespace nearside {

Resource::Resource(Simulation& simulation, Component component)
    : agenda_(simulation.agenda()),
      cause_(simulation.cause(component.group, component.group, {component.speed_key})),
      monitor_(simulation, std::move(component)) {}

void Resource::acquire(Callback granted, std::uint32_t units) {
  if (try_acquire(units)) {
    agenda_.post(granted);
  } else {
    enqueue(granted, units, false);
  }
}

void Resource::release(std::uint32_t units) {
  hand_over(UnitState::held, units);
}

void Resource::use(Duration time, Bytes moved, Callback done, std::uint32_t units) {
  Use& use = uses_.start({this, time, moved, done, units});
  if (has_room_for(units)) {
    use.begin();
  } else {
    enqueue(then<&Use::begin>(&use), units, true);
  }
}

void Resource::use_first(Duration time, Bytes moved, Callback done) {
  Use& use = uses_.start({this, time, moved, done, 1});
  if (monitor_.idle_units() > 0) {
    use.begin();
  } else {
    monitor_.add_waiting(1);
    urgent_.push_back({then<&Use::begin>(&use), agenda_.origin(), 1, true});
  }
}

[[gnu::always_inline]] inline void Resource::Use::begin() {
  resource->take(UnitState::first_activity, units);
  resource->agenda_.after(time, resource->cause_, then<&Use::finish>(this));
}

void Resource::Use::finish() {
  resource->monitor_.add_bytes(moved);
  resource->hand_over(UnitState::first_activity, units);
  resource->uses_.finish(*this, done);
}

void Resource::serve_queue() {
  while (!urgent_.empty() && monitor_.idle_units() > 0) grant(urgent_.take_front());
  while (!queue_.empty() && queue_.front().units <= monitor_.idle_units())
    grant(queue_.take_front());
}

[[gnu::always_inline]] inline void Resource::grant(const Claim& claim) {
  monitor_.add_waiting(-1);
  const Agenda::ActingFor claimant(agenda_, claim.origin);
  if (claim.takes_them) {
    claim.granted();
  } else {
    take(UnitState::held, claim.units);
    agenda_.post(claim.granted);
  }
}

}  // namespace nearside
