#include "models/system/system.hpp"

#include <cstddef>
#include <string>

#include "platform/core/error.hpp"

namespace nearside {

System::System(Simulation& simulation, const SystemSpec& spec)
    : geometry_(spec.ssd.geometry),
      stripes_in_flight_(spec.software.stripes_in_flight),
      host_("host", simulation, {Placement::host, 0}, "host", spec.host.processor, &spec.host.dram),
      link_("pcie", simulation, spec.pcie, "PCIe"),
      ssd_("ssd", simulation, spec.ssd, spec.controller,
           spec.coproc.enabled ? &spec.coproc.processor : nullptr),
      nodes_{{&host_}, {&ssd_.controller()}, ssd_.coprocessors(), {}} {
  host_.io_port.socket.bind(link_.commands_from_host.socket);
  link_.commands_to_drive.socket.bind(ssd_.host_port.socket);
  ssd_.dma_socket().bind(link_.dma_from_drive.socket);
  link_.dma_to_memory.socket.bind(host_.dma_socket());
}

const std::vector<Node*>& System::nodes(Placement placement) const {
  const std::vector<Node*>& found = nodes_[static_cast<std::size_t>(placement)];
  if (found.empty()) throw SimulationError("this system has no " + to_text(placement));
  return found;
}

Node& System::node(NodeId id) const {
  const std::vector<Node*>& tier = nodes(id.placement);
  if (id.index >= tier.size()) {
    throw SimulationError("this system has no " + to_text(id.placement) + " " +
                          std::to_string(id.index));
  }
  return *tier[id.index];
}

Node& System::node_near(Placement placement, std::uint64_t page) const {
  return *nodes(placement)[placement == Placement::coproc ? geometry_.locate(page).package : 0];
}

std::uint64_t System::page_near(NodeId node, std::uint64_t first, std::uint64_t n) const {
  return node.placement == Placement::coproc ? geometry_.page_in_package(node.index, first, n)
                                             : first + n;
}

}  // namespace nearside
