#include "models/link/pcie_link.hpp"

#include "models/link/link_component.hpp"

namespace nearside {

PcieLink::PcieLink(const sc_core::sc_module_name& name, Simulation& simulation,
                   const DriveLinkSpec& spec, const std::string& label, const std::string& device,
                   Duration latency)
    : sc_module(name),
      from_device(simulation, "from_device",
                  [this](Request& request) { dmas_.start({this, &request, &to_host}).start(); }),
      to_host(simulation, "to_host"),
      simulation_(simulation),
      timer_(spec.bandwidth),
      latency_(latency),
      latency_cause_(simulation.cause("", "PCIe switch latency", {"pcie.switch.latency"})),
      send_time_(spec.send_time),
      fetch_time_(spec.fetch_time),
      upstream_(simulation,
                spec.protocol == DriveLinkSpec::Protocol::sata
                    ? link_component(leaf_name(*this, "sata"), "SATA links", spec).as(Role::both)
                    : link_component(leaf_name(*this, "upstream"), label + " to the host", spec)
                          .as(Role::up)) {
  if (spec.protocol == DriveLinkSpec::Protocol::sata) return;
  downstream_.emplace(
      simulation, link_component(leaf_name(*this, "downstream"), label + " to the " + device, spec)
                      .as(Role::down));
}

TargetSocket& PcieLink::open_window(TargetSocket& memory) {
  InitiatorPort& onwards = to_device_.add(simulation_);
  onwards.socket.bind(memory);
  const auto begin = [this, &onwards](Request& request) {
    dmas_.start({this, &request, &onwards}).start();
  };
  return from_peers_.add(simulation_, begin).socket;
}

void PcieLink::arbitrate(const Arbitration& rules) {
  upstream_.arbitrate(rules);
  if (downstream_) downstream_->arbitrate(rules);
}

Bytes PcieLink::bytes_moved() const {
  return upstream_.monitor().bytes() + (downstream_ ? downstream_->monitor().bytes() : Bytes());
}

void PcieLink::Dma::start() {
  if (request->payload().is_write()) {
    cross();
  } else {
    memory->send(request->payload(), then<&Dma::cross>(this));
  }
}

// A link interleaves the packets of its transfers. So a command or a completion, which is a single
// packet, does not wait for all the data that is queued. SATA has no packets.
void PcieLink::Dma::cross() {
  constexpr Bytes packet{256};
  const Bytes size = size_of(request->payload());
  const bool goes_up = request->payload().is_write() == (memory == &link->to_host);
  std::optional<Resource>& down = link->downstream_;
  Resource& direction = goes_up || !down ? link->upstream_ : *down;
  const Duration time =
      link->timer_.time_for(size) + (goes_up ? link->send_time_ : link->fetch_time_);
  if (size <= packet && down) {
    direction.use_first(time, size, then<&Dma::travel>(this));
  } else {
    direction.use(time, size, then<&Dma::travel>(this));
  }
}

void PcieLink::Dma::travel() {
  if (link->latency_ == Duration()) {
    arrive();
  } else {
    link->simulation_.agenda().after(link->latency_, link->latency_cause_,
                                     then<&Dma::arrive>(this));
  }
}

void PcieLink::Dma::arrive() {
  link->dmas_.give_back(*this);
  if (request->payload().is_write()) {
    memory->forward(*request);
  } else {
    request->complete_now();
  }
}

}  // namespace nearside
