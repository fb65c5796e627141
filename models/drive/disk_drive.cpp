#include "models/drive/disk_drive.hpp"

#include "models/volume/block_protocol.hpp"

namespace nearside {

DiskDrive::DiskDrive(Simulation& simulation, const Contents& contents, NodeId id,
                     std::optional<NetworkService> service)
    : simulation_(simulation) {
  const std::uint32_t count = contents.disks.members;
  for (std::uint32_t index = 0; index < count; ++index) {
    disks_.emplace_back(("disk" + (count == 1 ? "" : std::to_string(index))).c_str(), simulation,
                        *contents.disk, contents.disk_label);
  }
  if (const NodeSpec* node = contents.processor) {
    processor_ = std::make_unique<Node>("processor", simulation, id, contents.node_label,
                                        node->processor, &node->dram);
  }
  if (service) {
    join_network(contents, id, *service);
  } else {
    bus_ = std::make_unique<Bus>(simulation, disks_.front(), processor_.get());
  }
}

DiskDrive::Bus::Bus(Simulation& simulation, Disk& disk, Node* processor)
    : engine(simulation, processor),
      across(simulation, "bus_port"),
      local(simulation, "disk_port") {
  across.socket.bind(disk.host_port.socket);
  local.socket.bind(disk.local_port.socket);
}

void DiskDrive::join_network(const Contents& contents, NodeId id, NetworkService service) {
  server_ = std::make_unique<BlockServer>("server", simulation_, id, *service.router,
                                          service.command_size, processor_ != nullptr);
  if (auto& port = server_->memory_port) port->socket.bind(processor_->add_dma_socket());
  if (disks_.size() == 1) {
    server_->device_port.socket.bind(disks_.front().local_port.socket);
    return;
  }
  array_ = std::make_unique<Raid0>("array", simulation_, contents.disks, contents.disk->capacity());
  server_->device_port.socket.bind(array_->host_port.socket);
  for (std::uint32_t index = 0; index < disks_.size(); ++index)
    array_->member_socket(index).bind(disks_[index].local_port.socket);
}

DiskCounts DiskDrive::counts() const {
  DiskCounts total;
  for (const Disk& disk : disks_) total += disk.counts();
  return total;
}

std::vector<Node*> DiskDrive::nodes() {
  if (!processor_) return {};
  return {processor_.get()};
}

TargetSocket& DiskDrive::add_socket() {
  return ports_.add(simulation_, [this](Request& request) { accept(request); }).socket;
}

TargetSocket* DiskDrive::open_window() {
  if (!processor_) return nullptr;
  const auto admit = [this](Request& request) { bus_->engine.admit(request, bus_->across); };
  return &ports_.add(simulation_, admit).socket;
}

void DiskDrive::accept(Request& request) {
  const Payload& payload = request.payload();
  const auto* fields = find_extension<BlockFields>(payload);
  if (fields == nullptr && find_extension<MessageFields>(payload) != nullptr) {
    bus_->engine.carry(request, &bus_->across);
    return;
  }
  const Access access = block_request_in(payload, fields).access;
  if (processor_ && fields != nullptr && fields->requester == processor_->id()) {
    bus_->engine.serve(request, bus_->local, access, std::nullopt);
  } else {
    bus_->engine.serve(request, bus_->across, access,
                       fields != nullptr ? fields->window : Window());
  }
}

}  // namespace nearside
