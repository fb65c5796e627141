#include "models/drive/block_server.hpp"

#include "models/volume/block_protocol.hpp"

namespace nearside {

BlockServer::BlockServer(const sc_core::sc_module_name& name, Simulation& simulation, NodeId drive,
                         Router& router, Bytes command_size, bool charges_dram)
    : sc_module(name),
      request_port(simulation, "request_port", [this](Request& request) { accept(request); }),
      device_port(simulation, "device_port"),
      drive_(drive),
      router_(router),
      command_size_(command_size) {
  if (charges_dram) memory_port.emplace(simulation, "memory_port");
}

void BlockServer::accept(Request& request) {
  const BlockRequest block = block_request_in(request.payload());
  // A node in this drive needs no messages, and only such a node can keep a buffer of it.
  NodeId requester;
  if (auto* fields = find_extension<BlockFields>(request.payload())) {
    const bool is_inside = router_.station_of(fields->requester).id == drive_;
    requester = is_inside ? drive_ : fields->requester;
    if (!is_inside) fields->lease = nullptr;
  }
  Service& service = services_.start({this, &request, requester,
                                      block.access == Access::write ? block.size : Bytes(),
                                      block.access == Access::read ? block.size : Bytes(), 0});
  router_.carry({requester, drive_}, command_size_ + service.written,
                then<&Service::use_device>(&service));
}

void BlockServer::Service::use_device() {
  const Bytes data = server->memory_port ? read + written : Bytes();
  parts_left = data == Bytes() ? 1 : 2;
  server->device_port.send(request->payload(), then<&Service::part_done>(this));
  if (!server->memory_port || data == Bytes()) return;
  const tlm::tlm_command command = read > Bytes() ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND;
  server->memory_port->send_and_release(server->memory_payloads_.take(command, 0, data),
                                        then<&Service::part_done>(this));
}

void BlockServer::Service::part_done() {
  if (--parts_left > 0) return;
  server->router_.carry({server->drive_, requester}, server->command_size_ + read,
                        then<&Request::complete>(request));
  server->services_.give_back(*this);
}

}  // namespace nearside
