#include "models/link/host_link.hpp"

#include "models/link/link_component.hpp"

namespace nearside {

HostLink::HostLink(const sc_core::sc_module_name& name, Simulation& simulation,
                   const LinkSpec& spec, const std::string& label)
    : sc_module(name),
      commands_from_host(simulation, "commands_from_host",
                         [this](Request& request) { forward_command(request); }),
      commands_to_drive(simulation, "commands_to_drive"),
      dma_from_drive(simulation, "dma_from_drive",
                     [this](Request& request) { begin_dma(request); }),
      dma_to_memory(simulation, "dma_to_memory"),
      label_(label),
      bandwidth_(spec.bandwidth),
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
  Dma& dma = dmas_.take();
  dma = {this, &request};
  dma.start();
}

void HostLink::cross(Resource& direction, const Request& request, Callback done) const {
  const Bytes size = size_of(request.payload());
  direction.use(size / bandwidth_, size, done);
}

void HostLink::Dma::start() {
  if (request->payload().is_write()) {
    link->cross(link->upstream_, *request, then<&Dma::write_memory>(this));
  } else {
    link->dma_to_memory.send(request->payload(), then<&Dma::cross_downstream>(this));
  }
}

void HostLink::Dma::write_memory() {
  link->dma_to_memory.send(request->payload(), then<&Dma::finish>(this));
}

void HostLink::Dma::cross_downstream() {
  link->cross(link->downstream_, *request, then<&Dma::finish>(this));
}

void HostLink::Dma::finish() {
  link->dmas_.finish(*this, then<&Request::complete>(request));
}

}  // namespace nearside
