#include "models/builder/networked_disk.hpp"

#include <cstdint>

namespace nearside {

NetworkedDisk::NetworkedDisk(const sc_core::sc_module_name& name, Simulation& simulation,
                             const Parts& parts, NodeId id, Messenger& messenger,
                             Bytes command_size)
    : sc_module(name),
      server_("server", simulation, id, messenger, command_size, parts.node != nullptr) {
  const std::uint32_t count = parts.disks.members;
  for (std::uint32_t index = 0; index < count; ++index) {
    disks_.emplace_back(("disk" + (count == 1 ? "" : std::to_string(index))).c_str(), simulation,
                        *parts.disk, parts.disk_label);
  }
  if (count == 1) {
    server_.device_port.socket.bind(disks_.front().local_port.socket);
  } else {
    array_ = std::make_unique<Raid0>("array", simulation, parts.disks, parts.disk->capacity());
    server_.device_port.socket.bind(array_->host_port.socket);
    for (std::uint32_t index = 0; index < count; ++index) {
      array_->member_socket(index).bind(disks_[index].local_port.socket);
    }
  }
  if (!server_.memory_port) return;
  processor_ = std::make_unique<Node>("processor", simulation, id, parts.node_label,
                                      parts.node->processor, &parts.node->dram);
  server_.memory_port->socket.bind(processor_->dma_socket());
}

DiskCounts NetworkedDisk::counts() const {
  DiskCounts total;
  for (const Disk& disk : disks_) total += disk.counts();
  return total;
}

}  // namespace nearside
