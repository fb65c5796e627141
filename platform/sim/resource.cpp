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
    enqueue(units, granted, nullptr);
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
    enqueue(units, {}, &use);
  }
}

void Resource::use_first(Duration time, Bytes moved, Callback done) {
  Use& use = uses_.start({this, time, moved, done, 1});
  if (monitor_.idle_units() > 0) {
    use.begin();
  } else {
    monitor_.add_waiting(1);
    urgent_.push_back({1, {}, &use, agenda_.origin()});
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

void Resource::enqueue(std::uint32_t units, Callback granted, Use* use) {
  monitor_.add_waiting(1);
  const Origin origin = agenda_.origin();
  queue_.push_back({units, granted, use, origin}, origin.priority);
  // It may now be ahead of one that waits for more units than are free.
  if (queue_.heeds_classes() && monitor_.idle_units() > 0) serve_queue();
}

void Resource::serve_queue() {
  while (!urgent_.empty() && monitor_.idle_units() > 0) grant(urgent_.take_front());
  while (!queue_.empty() && queue_.front().units <= monitor_.idle_units())
    grant(queue_.take_front());
}

inline void Resource::grant(const Claim& claim) {
  monitor_.add_waiting(-1);
  const Agenda::ActingFor claimant(agenda_, claim.origin);
  if (claim.use == nullptr) {
    take(UnitState::held, claim.units);
    agenda_.post(claim.granted);
  } else {
    claim.use->begin();
  }
}

}  // namespace nearside
