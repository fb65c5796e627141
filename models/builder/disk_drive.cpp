#include "models/builder/disk_drive.hpp"

#include "models/volume/block_protocol.hpp"

namespace nearside {

DiskDrive::DiskDrive(const sc_core::sc_module_name& name, Simulation& simulation,
                     const SystemSpec& spec, std::uint32_t index)
    : sc_module(name),
      map_(spec.stripe_map()),
      index_(index),
      host_port_(simulation, "host_port", [this](Request& request) { open(request).serve_host(); }),
      host_memory_port_(simulation, "host_memory_port"),
      bus_port_(simulation, "bus_port"),
      disk_("disk", simulation, spec.disk) {
  bus_port_.socket.bind(disk_.host_port.socket);
  if (!spec.drive_processor.enabled) return;
  processor_ = std::make_unique<Processor>(*this, simulation, spec.drive_processor.node);
  if (map_.members > 1) array_port_ = std::make_unique<InitiatorPort>(simulation, "array_port");
}

DiskDrive::Processor::Processor(DiskDrive& drive, Simulation& simulation, const NodeSpec& spec)
    : node("processor", simulation, {Placement::drive, drive.index_}, "drive", spec.processor,
           &spec.dram),
      port(simulation, "processor_port",
           [&drive](Request& request) { drive.open(request).serve_processor(); }),
      disk_port(simulation, "disk_port"),
      memory_port(simulation, "memory_port") {
  node.io_port.socket.bind(port.socket);
  disk_port.socket.bind(drive.disk_.local_port.socket);
  memory_port.socket.bind(node.dma_socket());
}

DiskDrive::Transfer& DiskDrive::open(Request& request) {
  const Access access = block_request_in(request.payload()).access;
  const bool moves_data = access == Access::read || access == Access::write;
  Transfer& transfer = transfers_.take();
  transfer = {this, &request, moves_data ? size_of(request.payload()) : Bytes(), 0,
              then<&Transfer::finish>(&transfer)};
  return transfer;
}

void DiskDrive::Transfer::serve_host() {
  Payload& payload = request->payload();
  drive->bus_port_.send(payload, part());
  charge(drive->host_memory_port_, payload.is_read());
  if (find_extension<MessageFields>(payload) != nullptr)
    charge(drive->processor_->memory_port, true);
}

void DiskDrive::Transfer::serve_processor() {
  const Payload& payload = request->payload();
  const StripeMap& map = drive->map_;
  const auto* message = find_extension<MessageFields>(payload);
  const bool lies_here = map.member_at(payload.get_address()) == drive->index_ &&
                         size_of(payload) > Bytes() &&
                         size_of(payload) <= map.rest_of_chunk(payload.get_address());
  if (message != nullptr && message->to.placement == Placement::host) {
    cross_bus_and_finish();
  } else if (message == nullptr && (map.members == 1 || lies_here)) {
    use_own_disk();
  } else if (size == Bytes()) {
    go_to_array_and_finish();
  } else if (payload.is_write()) {
    cross_bus(then<&Transfer::go_to_array_and_finish>(this));
  } else {
    go_to_array(then<&Transfer::cross_bus_and_finish>(this));
  }
}

void DiskDrive::Transfer::use_own_disk() {
  Payload& payload = request->payload();
  payload.set_address(drive->map_.address_in(drive->index_, payload.get_address()));
  drive->processor_->disk_port.send(payload, part());
  charge(drive->processor_->memory_port, payload.is_read());
}

/// Between the processor's memory and the host's.
void DiskDrive::Transfer::cross_bus(Callback next) {
  after_leg = next;
  const bool goes_to_host = request->payload().is_write();
  const NodeId host{Placement::host, 0};
  const NodeId own = drive->processor_->node.id();
  Payload& data = drive->message_payloads_.take(tlm::TLM_WRITE_COMMAND, 0, size);
  extension<MessageFields>(data) = {goes_to_host ? own : host, goes_to_host ? host : own, nullptr};
  drive->bus_port_.send_and_release(data, part());
  charge(drive->host_memory_port_, goes_to_host);
  charge(drive->processor_->memory_port, !goes_to_host);
}

void DiskDrive::Transfer::go_to_array(Callback next) const {
  drive->array_port_->send(request->payload(), next);
}

Callback DiskDrive::Transfer::part() {
  ++parts_left;
  return then<&Transfer::part_done>(this);
}

void DiskDrive::Transfer::charge(InitiatorPort& memory, bool fills_it) {
  if (size == Bytes()) return;
  const tlm::tlm_command command = fills_it ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND;
  memory.send_and_release(drive->memory_payloads_.take(command, 0, size), part());
}

void DiskDrive::Transfer::part_done() {
  if (--parts_left == 0) after_leg();
}

void DiskDrive::Transfer::finish() {
  drive->transfers_.finish(*this, then<&Request::complete>(request));
}

}  // namespace nearside
