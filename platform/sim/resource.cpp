#include "platform/sim/resource.hpp"

namespace nearside {

Resource::Resource(Simulation& simulation, Component component)
    : agenda_(simulation.agenda()),
      monitor_(simulation, std::move(component)),
      free_units_(units()) {}

void Resource::acquire(Callback granted, std::uint32_t units) {
  claim({units, granted, nullptr});
}

void Resource::release(std::uint32_t units) {
  hand_over(UnitState::held, units);
}

void Resource::begin(UnitState activity) {
  monitor_.shift(UnitState::held, activity, 1);
}

void Resource::end(UnitState activity, Bytes moved) {
  monitor_.shift(activity, UnitState::held, 1);
  monitor_.add_bytes(moved);
}

void Resource::use(Duration time, Bytes moved, Callback done, std::uint32_t units) {
  Use& use = uses_.take();
  use = {this, time, moved, done, units};
  claim({units, {}, &use});
}

void Resource::Use::finish() {
  resource->monitor_.add_bytes(moved);
  resource->hand_over(UnitState::first_activity, units);
  resource->uses_.finish(*this, done);
}

void Resource::claim(const Claim& claim) {
  if (queue_.empty() && claim.units <= free_units_) {
    grant(claim);
  } else {
    monitor_.add_waiting(1);
    queue_.push_back(claim);
  }
}

void Resource::grant(const Claim& claim) {
  free_units_ -= claim.units;
  if (claim.use == nullptr) {
    monitor_.shift(UnitState::idle, UnitState::held, claim.units);
    agenda_.post(claim.granted);
  } else {
    monitor_.shift(UnitState::idle, UnitState::first_activity, claim.units);
    agenda_.after(claim.use->time, then<&Use::finish>(claim.use));
  }
}

void Resource::hand_over(UnitState from, std::uint32_t units) {
  monitor_.shift(from, UnitState::idle, units);
  free_units_ += units;
  while (!queue_.empty() && queue_.front().units <= free_units_) {
    monitor_.add_waiting(-1);
    grant(queue_.take_front());
  }
}

}  // namespace nearside
