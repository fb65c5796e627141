#include "models/builder/system.hpp"

#include <algorithm>
#include <cstddef>
#include <string>

#include "platform/core/error.hpp"

namespace nearside {

namespace {

std::size_t index_of(Placement placement) {
  return static_cast<std::size_t>(placement);
}

/// What tells a module from the others of its kind, if there are any.
std::string suffix_among(std::uint32_t count, std::uint32_t index) {
  return count == 1 ? "" : std::to_string(index);
}

}  // namespace

System::System(Simulation& simulation, const SystemSpec& spec, Machine machine)
    : spec_(spec),
      machine_(std::move(machine)),
      total_pages_(machine_.capacity.value() / machine_.page_size.value()),
      nodes_(placement_names().size()),
      tiers_(placement_names().size()),
      stripes_in_flight_(placement_names().size()) {
  add_hosts(simulation.adding(Equipment::hosts));
  simulation.adding(Equipment::drives);
  if (spec.has_network()) {
    networked_ =
        std::make_unique<NetworkedDrives>(simulation, spec_, nodes_[index_of(Placement::host)]);
    for (Node* node : networked_->nodes()) enlist(*node);
  } else if (spec.has_disks()) {
    add_disks(simulation);
  } else {
    add_ssds(simulation);
  }
  add_base_loads(simulation);
  for (const Tier& tier : machine_.tiers) {
    const std::vector<Node*>& all = nodes_[index_of(tier.placement)];
    tiers_[index_of(tier.placement)].assign(all.begin(), all.begin() + tier.nodes);
    stripes_in_flight_[index_of(tier.placement)] = spec.stripes_in_flight(machine_, tier);
    if (tier.has_dram) copier_ = tier.placement;
  }
}

void System::enlist(Node& node) {
  std::vector<Node*>& all = nodes_[index_of(node.id().placement)];
  all.resize(std::max(all.size(), std::size_t{node.id().index} + 1));
  all[node.id().index] = &node;
}

void System::add_hosts(Simulation& simulation) {
  const HostSpec& host = spec_.host;
  for (std::uint32_t index = 0; index < host.count; ++index) {
    enlist(hosts_.emplace_back(("host" + suffix_among(host.count, index)).c_str(), simulation,
                               NodeId{Placement::host, index}, "host", host.processor, &host.dram));
  }
}

void System::add_ssds(Simulation& simulation) {
  const std::uint32_t count = spec_.drives.count;
  for (std::uint32_t index = 0; index < count; ++index) {
    Ssd& ssd =
        ssds_
            .emplace_back(simulation, spec_, suffix_among(count, index),
                          spec_.has_ssd_array() ? SsdSeat::in_array(index, count) : SsdSeat())
            .ssd();
    enlist(ssd.controller());
    for (Node* coprocessor : ssd.coprocessors()) enlist(*coprocessor);
  }
  Node& host = hosts_.front();
  tlm::tlm_target_socket<>& storage = spec_.pcie_switch.enabled
                                          ? add_pcie_switch(simulation)
                                          : join(simulation, ssds_, host.dma_socket());
  if (!spec_.has_ssd_array()) {
    host.io_port.socket.bind(storage);
    return;
  }
  router_ = std::make_unique<SsdRouter>("router", simulation, spec_.stripe_map(), host, ssds_);
  router_->storage_port.socket.bind(storage);
}

tlm::tlm_target_socket<>& System::add_pcie_switch(Simulation& simulation) {
  const PcieSwitchSpec& spec = spec_.pcie_switch;
  uplink_ = std::make_unique<HostLink>("pcie_switch", simulation.adding(Equipment::network),
                                       spec.uplink, "PCIe uplink", spec.latency);
  uplink_->dma_to_memory.socket.bind(hosts_.front().dma_socket());
  uplink_->commands_to_drive.socket.bind(join(simulation, ssds_, uplink_->dma_from_drive.socket));
  return uplink_->commands_from_host.socket;
}

void System::add_disks(Simulation& simulation) {
  const std::uint32_t count = spec_.drives.count;
  for (std::uint32_t index = 0; index < count; ++index) {
    DiskDrive& drive =
        disks_.emplace_back(("drive" + std::to_string(index)).c_str(), simulation, spec_, index);
    if (Node* processor = drive.processor()) enlist(*processor);
  }
  tlm::tlm_target_socket<>& storage = join(simulation, disks_, hosts_.front().dma_socket());
  if (count == 1 || !spec_.drive_processor.enabled) {
    hosts_.front().io_port.socket.bind(storage);
    return;
  }
  to_array_ = std::make_unique<Junction>("to_array", simulation, count + 1);
  to_array_->output.socket.bind(storage);
  hosts_.front().io_port.socket.bind(to_array_->input(count));
  for (std::uint32_t index = 0; index < count; ++index) {
    disks_[index].array_socket().bind(to_array_->input(index));
  }
}

void System::add_base_loads(Simulation& simulation) {
  const auto add = [&](Equipment owner, const std::string& node, const char* group, Power power,
                       const char* key) {
    if (power == Power()) return;
    base_loads_.emplace_back(simulation.adding(owner),
                             Component::constant_load(node + ".base", group, 1, power, key));
  };
  for (const Node& host : hosts_)
    add(Equipment::hosts, host.name(), "host base load", spec_.host.base_power, "host.base_power");
  for (std::uint32_t index = 0; index < spec_.drives.count; ++index) {
    add(Equipment::drives,
        ssds_.empty() ? "drive" + std::to_string(index) : ssds_[index].ssd().name(),
        "drive base load", spec_.drives.base_power, "drive.base_power");
  }
  for (std::uint32_t index = 0; index < spec_.buffers.count; ++index) {
    add(Equipment::buffers, "buffer" + std::to_string(index), "buffer node base load",
        spec_.buffers.base_power, "buffer.base_power");
  }
  if (uplink_)
    add(Equipment::network, uplink_->name(), "PCIe switch", spec_.pcie_switch.power,
        "pcie.switch.power");
}

template <class Drive>
tlm::tlm_target_socket<>& System::join(Simulation& simulation, std::deque<Drive>& drives,
                                       tlm::tlm_target_socket<>& memory) {
  if (drives.size() == 1) {
    drives.front().dma_socket().bind(memory);
    return drives.front().host_socket();
  }
  const ArraySpec& array = spec_.drives;
  array_ = std::make_unique<Raid0>("array", simulation, spec_.stripe_map(), spec_.drive_capacity());
  to_host_memory_ = std::make_unique<Junction>("to_host_memory", simulation, array.count);
  to_host_memory_->output.socket.bind(memory);
  for (std::uint32_t index = 0; index < array.count; ++index) {
    array_->member_socket(index).bind(drives[index].host_socket());
    drives[index].dma_socket().bind(to_host_memory_->input(index));
  }
  return array_->host_port.socket;
}

const std::vector<Node*>& System::nodes(Placement placement) const {
  const std::vector<Node*>& found = tiers_[index_of(placement)];
  if (found.empty()) throw SimulationError("this system has no " + to_text(placement));
  return found;
}

Node& System::node(NodeId id) const {
  const std::vector<Node*>& found = nodes_[index_of(id.placement)];
  if (found.empty()) throw SimulationError("this system has no " + to_text(id.placement));
  if (id.index >= found.size()) {
    throw SimulationError("this system has no " + to_text(id.placement) + " " +
                          std::to_string(id.index));
  }
  return *found[id.index];
}

Node& System::node_near(Placement placement, std::uint64_t page) const {
  const std::vector<Node*>& found = nodes(placement);
  return *found[page % found.size()];
}

std::uint64_t System::page_near(NodeId node, std::uint64_t first, std::uint64_t n) const {
  if (machine_.is_buffer(node)) return first + n;
  const std::uint64_t count = nodes(node.placement).size();
  return first + ((node.index + count - (first % count)) % count) + (n * count);
}

Bytes System::host_link_bytes() const {
  if (networked_) return networked_->host_bytes();
  Bytes total;
  for (const SsdDrive& drive : ssds_) total += drive.link_bytes();
  for (const DiskDrive& drive : disks_) total += drive.disk().bus_bytes();
  return total;
}

std::optional<FlashCounts> System::flash_counts() const {
  return networked_ ? networked_->flash_counts() : total_flash_counts(ssds_);
}

std::optional<DiskCounts> System::disk_counts() const {
  if (networked_) return networked_->disk_counts();
  if (disks_.empty()) return std::nullopt;
  DiskCounts total;
  for (const DiskDrive& drive : disks_) total += drive.disk().counts();
  return total;
}

}  // namespace nearside
