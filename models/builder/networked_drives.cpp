#include "models/builder/networked_drives.hpp"

#include <cstdint>
#include <string>

namespace nearside {

NetworkedDrives::NetworkedDrives(Simulation& simulation, const SystemSpec& spec,
                                 const std::vector<Node*>& hosts)
    : messenger_("messenger", simulation, spec),
      endpoints_{hosts, nullptr, {}, {}, spec.group_sizes()} {
  for (Node* host : hosts) plug(simulation, *host);
  simulation.adding(Equipment::drives);
  if (spec.has_array_controller) add_array_controller(simulation, spec);
  if (spec.has_disks()) {
    add_disks(simulation, spec);
  } else {
    add_ssds(simulation, spec);
  }
  add_buffers(simulation.adding(Equipment::buffers), spec);
  add_network(simulation, spec);
}

void NetworkedDrives::plug(Simulation& simulation, Node& node) {
  plugs_.emplace_back((node.basename() + std::string("_dma_plug")).c_str(), simulation, node);
}

void NetworkedDrives::add_array_controller(Simulation& simulation, const SystemSpec& spec) {
  controller_ =
      std::make_unique<Node>("controller", simulation, NodeId{Placement::controller, 0},
                             "controller", spec.controller.processor, &spec.controller.dram);
  plug(simulation, *controller_);
  endpoints_.controller = nodes_.emplace_back(controller_.get());
}

void NetworkedDrives::add_disks(Simulation& simulation, const SystemSpec& spec) {
  const NetworkedDisk::Parts parts{
      &spec.disk,
      {spec.federation.disks_in_drive, spec.drives.chunk_size},
      spec.drive_processor.enabled ? &spec.drive_processor.node : nullptr,
      "drive",
      "disk"};
  for (std::uint32_t index = 0; index < spec.drives.count; ++index) {
    const NetworkedDisk& drive =
        disks_.emplace_back(("drive" + std::to_string(index)).c_str(), simulation, parts,
                            NodeId{Placement::drive, index}, messenger_, spec.network.command_size);
    endpoints_.drives.push_back(drive.processor());
    if (drive.processor() != nullptr) nodes_.push_back(drive.processor());
  }
  stripe_over(disks_, simulation, spec);
}

void NetworkedDrives::add_ssds(Simulation& simulation, const SystemSpec& spec) {
  for (std::uint32_t index = 0; index < spec.drives.count; ++index) {
    Ssd& ssd = ssds_
                   .emplace_back(("drive" + std::to_string(index)).c_str(), simulation, spec, index,
                                 messenger_)
                   .ssd();
    endpoints_.drives.push_back(nodes_.emplace_back(&ssd.controller()));
    nodes_.insert(nodes_.end(), ssd.coprocessors().begin(), ssd.coprocessors().end());
  }
  stripe_over(ssds_, simulation, spec);
}

void NetworkedDrives::add_buffers(Simulation& simulation, const SystemSpec& spec) {
  const NetworkedDisk::Parts parts{
      &spec.buffers.disk, {}, &spec.buffers.node, "buffer node", "buffer disk"};
  for (std::uint32_t index = 0; index < spec.buffers.count; ++index) {
    NetworkedDisk& buffer = buffers_.emplace_back(
        ("buffer" + std::to_string(index)).c_str(), simulation, parts,
        NodeId{Placement::drive, spec.drives.count + index}, messenger_, spec.network.command_size);
    messenger_.buffer_socket(index).bind(buffer.request_socket());
    endpoints_.buffers.push_back(nodes_.emplace_back(buffer.processor()));
  }
}

template <class Drive>
void NetworkedDrives::stripe_over(std::deque<Drive>& drives, Simulation& simulation,
                                  const SystemSpec& spec) {
  if (drives.size() == 1) {
    messenger_.storage_port.socket.bind(drives.front().request_socket());
    return;
  }
  array_ = std::make_unique<Raid0>("array", simulation, spec.stripe_map(), spec.drive_capacity());
  messenger_.storage_port.socket.bind(array_->host_port.socket);
  for (std::uint32_t index = 0; index < drives.size(); ++index) {
    array_->member_socket(index).bind(drives[index].request_socket());
  }
}

void NetworkedDrives::add_network(Simulation& simulation, const SystemSpec& spec) {
  network_ = make_network("network", simulation, spec.network, endpoints_);
  const auto connect = [this](Node* node) { messenger_.connect(node->id(), node, *network_); };
  for (Node* host : endpoints_.hosts) connect(host);
  for (Node* buffer : endpoints_.buffers) connect(buffer);
  if (controller_) connect(controller_.get());
  for (std::uint32_t index = 0; index < spec.drives.count; ++index) {
    messenger_.connect({Placement::drive, index}, endpoints_.drives[index], *network_);
  }
}

std::optional<DiskCounts> NetworkedDrives::disk_counts() const {
  if (disks_.empty() && buffers_.empty()) return std::nullopt;
  DiskCounts total;
  for (const NetworkedDisk& drive : disks_) total += drive.counts();
  for (const NetworkedDisk& buffer : buffers_) total += buffer.counts();
  return total;
}

std::optional<FlashCounts> NetworkedDrives::flash_counts() const {
  return total_flash_counts(ssds_);
}

}  // namespace nearside
