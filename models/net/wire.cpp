#include "models/net/wire.hpp"

#include <utility>

#include "models/link/link_component.hpp"

namespace nearside::net {

std::unique_ptr<Resource> make_link(Simulation& simulation, std::string name, const LinkClass& kind,
                                    const LinkSpec& spec, std::uint32_t links) {
  const Part& network = simulation.part_being_added();
  auto link = std::make_unique<Resource>(
      simulation.adding(kind.part != nullptr ? *kind.part : network),
      link_component(std::move(name), kind.name, spec, links).as(kind.role));
  simulation.adding(network);
  return link;
}

Wire::Wire(const sc_core::sc_module& owner, Simulation& simulation, const std::string& leaf,
           const LinkClass& kind, const CableSpec& cable, std::uint32_t links)
    : agenda_(simulation.agenda()),
      bandwidth_(cable.bandwidth),
      latency_(cable.latency),
      latency_cause_(simulation.cause("", "network latency",
                                      {"network.link.latency", "network.switch.latency"})),
      port_(simulation, (leaf + "_port").c_str()),
      links_(make_link(simulation, leaf_name(owner, leaf), kind, cable, links)) {}

void Wire::send(const Cargo& cargo, Moment moment, Callback done) {
  Transmission& transmission = transmissions_.start({this, cargo, moment, done});
  links_->acquire(then<&Transmission::offer>(&transmission));
}

void Wire::Transmission::offer() {
  auto& payload = wire->payloads_.take(tlm::TLM_WRITE_COMMAND, 0, cargo.train.wire_size());
  payload.fields = {cargo, wire};
  wire->port_.send_and_release(payload, then<&Transmission::start>(this));
}

// A link that is faster than the one before is taken only for the time that the frames need of it,
// since other frames would use the gaps between them.
void Wire::Transmission::start() {
  wire->links_->begin();
  wire->agenda_.after(cargo.train.wire_size() / wire->bandwidth_, wire->links_->cause(),
                      then<&Transmission::end>(this));
  if (moment == Moment::start) done();
}

void Wire::Transmission::end() {
  wire->links_->vacate(cargo.train.wire_size());
  if (moment == Moment::end) done();
  wire->transmissions_.give_back(*this);
}

Cause& Cargo::cause_of(Duration wait) const {
  return wait < latency * 2 ? slowest->latency_cause_ : slowest->links_->cause();
}

Cargo admit(Request& request, Instant now, Duration delay) {
  const WireFields& fields = *find_extension<WireFields>(request.payload());
  Cargo cargo = fields.cargo;
  const Wire& wire = *fields.wire;
  cargo.latency = wire.latency_ + delay;
  if (cargo.slowest == nullptr || wire.bandwidth_ <= cargo.slowest->bandwidth_)
    cargo.slowest = &wire;
  cargo.train.cross(now, wire.bandwidth_, cargo.latency);
  request.complete();
  return cargo;
}

}  // namespace nearside::net
