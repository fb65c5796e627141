#include "models/link/pcie_tree.hpp"

#include "models/builder/builder.hpp"

namespace nearside {

void SwitchSpec::build(Builder& builder) const {
  Simulation& simulation = builder.simulation().adding(Equipment::network);
  auto& link = builder.make<PcieLink>(is_named() ? "uplink" : "pcie_switch", simulation, uplink,
                                      "PCIe uplink", "drive", latency);
  builder.pcie().add_switch(*this, simulation.part_being_added(), link);
  builder.add_base_load(link.name(), "PCIe switch", power, "pcie.switch.power");
}

bool PcieTree::Branch::is_peer_of(const Branch& other) const {
  for (const Branch* own = this; own->spec != nullptr; own = own->parent) {
    for (const Branch* above = &other; above != nullptr; above = above->parent) {
      if (above == own) return own->spec->has_peer_to_peer;
    }
  }
  return false;
}

void PcieTree::add_switch(const SwitchSpec& spec, const Part& part, PcieLink& uplink) {
  Branch& added = branch(spec.name);
  Branch& parent = branch(spec.attach);
  added.spec = &spec;
  added.part = &part;
  added.uplink = &uplink;
  added.parent = &parent;
  parent.children.push_back(&added);
}

void PcieTree::wire(Simulation& simulation, Node& host) {
  const Branch& root = branch("host");
  if (!root.devices.empty() || !root.children.empty())
    wire(simulation, root, host.add_dma_socket(), false);
}

PcieTree::WayIn PcieTree::wire(Simulation& simulation, const Branch& branch, TargetSocket& up,
                               bool is_open) {
  const bool has_windows = is_open || (branch.spec != nullptr && branch.spec->has_peer_to_peer);
  // A single link meets nothing.
  Junction* junction = nullptr;
  if (has_windows || branch.devices.size() + branch.children.size() != 1) {
    if (branch.part != nullptr) simulation.adding(*branch.part);
    junction = &junctions_.emplace_back(sc_core::sc_gen_unique_name("junction"), simulation,
                                        branch.spec != nullptr ? branch.spec->latency : Duration());
    junction->to_host.socket.bind(up);
  }
  const auto input = [&]() -> TargetSocket& {
    return junction != nullptr ? junction->add_input() : up;
  };
  WayIn way_in;
  const auto lead_to = [&](const WayIn& below) {
    if (below.socket == nullptr || junction == nullptr) return;
    junction->add_output(below.windows, *below.socket);
    way_in.windows.insert(way_in.windows.end(), below.windows.begin(), below.windows.end());
  };
  for (Device* device : branch.devices) {
    device->dma_port().socket.bind(input());
    TargetSocket* memory = has_windows ? device->open_window() : nullptr;
    if (memory == nullptr) continue;
    const Window window{static_cast<std::uint32_t>(windows_.size() + 1)};
    windows_[device] = window;
    lead_to({{window}, memory});
  }
  for (const Branch* child : branch.children) {
    child->uplink->to_host.socket.bind(input());
    lead_to(wire(simulation, *child, child->uplink->from_device.socket, has_windows));
  }
  if (is_open && junction != nullptr)
    way_in.socket = &branch.uplink->open_window(junction->add_input(false));
  return way_in;
}

Window PcieTree::window_of(const Device* device) const {
  const auto found = windows_.find(device);
  return found == windows_.end() ? Window() : found->second;
}

Bytes PcieTree::host_bytes() const {
  const Branch& root = branches_.at("host");
  Bytes total;
  for (const Device* device : root.devices) total += device->link_bytes();
  for (const Branch* child : root.children) total += child->uplink->bytes_moved();
  return total;
}

}  // namespace nearside
