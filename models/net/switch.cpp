#include "models/net/switch.hpp"

#include <algorithm>
#include <utility>

namespace nearside::net {
namespace {

std::uint32_t links_to(const std::vector<Neighbour>& neighbours) {
  std::uint32_t links = 0;
  for (const Neighbour& neighbour : neighbours) links += neighbour.links;
  return links;
}

}  // namespace

// The ports draw the same whatever they do. The links count the time and energy of moving data.
Switch::Switch(const sc_core::sc_module_name& name, Simulation& simulation,
               const ForwarderSpec& spec, const std::string& kind, std::uint32_t first_address,
               const std::vector<Neighbour>& neighbours, std::optional<Bandwidth> fabric_bandwidth)
    : sc_module(name),
      agenda_(simulation.agenda()),
      spec_(spec),
      first_address_(first_address),
      port_power_(simulation, Component::constant_load(leaf_name(*this, "ports"), kind + " ports",
                                                       links_to(neighbours), spec.port_power,
                                                       "network." + kind + ".port_power")) {
  for (const Neighbour& neighbour : neighbours) {
    ports_.emplace_back(*this, simulation, kind, neighbour);
    if (neighbour.end_address > 0) end_addresses_.push_back(neighbour.end_address);
  }
  if (fabric_bandwidth)
    fabric_ =
        std::make_unique<Fabric>(simulation, leaf_name(*this, "fabric"), kind, *fabric_bandwidth);
}

Switch::Fabric::Fabric(Simulation& simulation, std::string name, const std::string& kind,
                       Bandwidth its_bandwidth)
    : bandwidth(its_bandwidth),
      turns(simulation, Component::with_one_activity(std::move(name), kind + " fabrics", 1, Power(),
                                                     {"transfer", Power()}, {},
                                                     "network." + kind + ".bandwidth")
                            .as(Role::carries)) {}

void Switch::Fabric::end_turn() {
  turns.end();
  turns.release();
}

Switch::Port::Port(Switch& owner, Simulation& simulation, const std::string& kind,
                   const Neighbour& neighbour)
    : input(simulation, ("from_" + neighbour.name).c_str(),
            [&owner](Request& request) { owner.receive(request); }),
      output(owner, simulation, "to_" + neighbour.name, neighbour.link_class, neighbour.cable,
             neighbour.links),
      queue(simulation,
            Component::buffer(leaf_name(owner, "queue_" + neighbour.name), kind + " queues",
                              static_cast<std::uint32_t>(std::min<std::uint64_t>(
                                  owner.spec_.port_buffer.value() * neighbour.links, UINT32_MAX)),
                              "network." + kind + ".port_buffer")) {}

Switch::Port& Switch::port_towards(std::uint32_t address) {
  if (address < first_address_) return ports_.back();
  // Past the last of the addresses below comes the port that leads up.
  return ports_[std::upper_bound(end_addresses_.begin(), end_addresses_.end(), address) -
                end_addresses_.begin()];
}

void Switch::receive(Request& request) {
  const Cargo& cargo = offered(request);
  Transit& transit = transits_.start({this, &request, &port_towards(cargo.to), {}});
  transit.exit->queue.acquire(then<&Transit::let_in>(&transit), room_for(cargo));
}

void Switch::Transit::let_in() {
  const Instant now = owner->agenda_.now();
  cargo = admit(*request, now, owner->spec_.latency);
  const Duration wait = cargo.train.first_frame_time() - now;
  owner->agenda_.after(
      wait, cargo.cause_of(wait),
      owner->fabric_ ? then<&Transit::enter_fabric>(this) : then<&Transit::forward>(this));
}

void Switch::Transit::enter_fabric() {
  owner->fabric_->turns.acquire(then<&Transit::cross_fabric>(this));
}

void Switch::Transit::cross_fabric() {
  Fabric& fabric = *owner->fabric_;
  Agenda& agenda = owner->agenda_;
  const Bytes size = cargo.train.wire_size();
  fabric.turns.begin();
  fabric.turns.monitor().add_bytes(size);
  agenda.after(size / fabric.bandwidth, fabric.turns.cause(), then<&Fabric::end_turn>(&fabric));
  cargo.train.cross(agenda.now(), fabric.bandwidth, {});
  agenda.after(cargo.train.first_frame_time() - agenda.now(), fabric.turns.cause(),
               then<&Transit::forward>(this));
}

void Switch::Transit::forward() {
  exit->output.send(cargo, Wire::Moment::end, then<&Transit::finish>(this));
}

void Switch::Transit::finish() {
  owner->port_power_.add_bytes(cargo.train.wire_size());
  exit->queue.release(room_for(cargo));
  owner->transits_.give_back(*this);
}

}  // namespace nearside::net
