#include "models/link/host_link.hpp"

#include "models/link/link_component.hpp"

namespace nearside {

HostLink::HostLink(const sc_core::sc_module_name& name, Simulation& simulation,
                   const LinkSpec& spec, const std::string& label, Duration latency)
    : sc_module(name),
      commands_from_host(simulation, "commands_from_host",
                         [this](Request& request) { forward_command(request); }),
      commands_to_drive(simulation, "commands_to_drive"),
      dma_from_drive(simulation, "dma_from_drive",
                     [this](Request& request) { begin_dma(request); }),
      dma_to_memory(simulation, "dma_to_memory"),
      agenda_(simulation.agenda()),
      label_(label),
      timer_(spec.bandwidth),
      latency_(latency),
      latency_cause_(simulation.cause("", "PCIe switch latency", {"pcie.switch.latency"})),
      upstream_(simulation,
                link_component(leaf_name(*this, "upstream"), label + " to the host", spec)),
      downstream_(simulation,
                  link_component(leaf_name(*this, "downstream"), label + " to the drive", spec)) {}

Bytes HostLink::bytes_moved() const {
  return upstream_.monitor().bytes() + downstream_.monitor().bytes();
}

void HostLink::forward_command(Request& request) {
  commands_to_drive.send(request.payload(), then<&Request::complete>(&request));
}

void HostLink::begin_dma(Request& request) {
  Dma& dma = dmas_.start({this, &request});
  dma.start();
}

void HostLink::Dma::start() {
  if (request->payload().is_write()) {
    cross();
  } else {
    link->dma_to_memory.send(request->payload(), then<&Dma::cross>(this));
  }
}

// A link interleaves the packets of its transfers. So a command or a completion, which is a single
// packet, does not wait for all the data that is queued.
void HostLink::Dma::cross() {
  constexpr Bytes packet{256};
  const Bytes size = size_of(request->payload());
  Resource& direction = request->payload().is_write() ? link->upstream_ : link->downstream_;
  const Duration time = link->timer_.time_for(size);
  if (size <= packet) {
    direction.use_first(time, size, then<&Dma::travel>(this));
  } else {
    direction.use(time, size, then<&Dma::travel>(this));
  }
}

void HostLink::Dma::travel() {
  if (link->latency_ == Duration()) {
    arrive();
  } else {
    link->agenda_.after(link->latency_, link->latency_cause_, then<&Dma::arrive>(this));
  }
}

void HostLink::Dma::arrive() {
  if (request->payload().is_write()) {
    link->dma_to_memory.send(request->payload(), then<&Dma::finish>(this));
  } else {
    finish();
  }
}

void HostLink::Dma::finish() {
  link->dmas_.finish(*this, then<&Request::complete>(request));
}

}  // namespace nearside
