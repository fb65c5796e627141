#include "models/builder/ssd_router.hpp"

#include <string>

#include "models/volume/block_protocol.hpp"

namespace nearside {

SsdRouter::SsdRouter(const sc_core::sc_module_name& name, Simulation& simulation, StripeMap map,
                     Node& host, std::deque<SsdDrive>& drives)
    : sc_module(name), storage_port(simulation, "storage_port"), map_(map), host_(host.id()) {
  connect(simulation, host);
  for (SsdDrive& drive : drives) {
    const std::string port_name = "into_drive" + std::to_string(into_drives_.size());
    into_drives_.emplace_back(simulation, port_name.c_str())
        .socket.bind(drive.ssd().message_socket());
    connect(simulation, drive.ssd().controller());
    for (Node* coprocessor : drive.ssd().coprocessors()) connect(simulation, *coprocessor);
  }
}

void SsdRouter::connect(Simulation& simulation, Node& node) {
  const std::string port_name = "from_node" + std::to_string(from_nodes_.size());
  node.io_port.socket.bind(from_nodes_
                               .emplace_back(simulation, port_name.c_str(),
                                             [this](Request& request) { accept(request); })
                               .socket);
}

void SsdRouter::accept(Request& request) {
  if (const auto* message = find_extension<MessageFields>(request.payload())) {
    route_message(request, *message);
  } else {
    route_block_request(request, extension<BlockFields>(request.payload()).requester);
  }
}

// A detour takes no lease: two drives that each held their buffers for the other would deadlock.
void SsdRouter::route_message(Request& request, const MessageFields& message) {
  Payload& payload = request.payload();
  if (message.from == host_ || message.to == host_ ||
      drive_of(message.from) == drive_of(message.to)) {
    drive_port(message.from, message.to).send(payload, then<&Request::complete>(&request));
    return;
  }
  Detour& detour = detours_.start({this, &request, message.to, size_of(payload)});
  send_leg(message.from, host_, detour.size, then<&Detour::send_down>(&detour));
}

// Each drive moves the data of a node that is not its own to or from the host's memory.
void SsdRouter::route_block_request(Request& request, NodeId requester) {
  Payload& payload = request.payload();
  const BlockRequest block = block_request_in(payload);
  Bytes elsewhere;
  if (requester != host_ && (block.access == Access::read || block.access == Access::write)) {
    const std::uint32_t own = drive_of(requester);
    elsewhere = block.size - Bytes(map_.address_in(own, block.address + block.size.value()) -
                                   map_.address_in(own, block.address));
  }
  if (elsewhere == Bytes()) {
    storage_port.send(payload, then<&Request::complete>(&request));
    return;
  }
  Detour& detour = detours_.start({this, &request, requester, elsewhere});
  if (block.access == Access::read) {
    storage_port.send(payload, then<&Detour::send_down>(&detour));
  } else {
    send_leg(requester, host_, elsewhere, then<&Detour::write_to_storage>(&detour));
  }
}

void SsdRouter::send_leg(NodeId from, NodeId to, Bytes size, Callback done) {
  Payload& payload = payloads_.take(tlm::TLM_WRITE_COMMAND, 0, size);
  extension<MessageFields>(payload) = {from, to, nullptr};
  drive_port(from, to).send_and_release(payload, done);
}

InitiatorPort& SsdRouter::drive_port(NodeId from, NodeId to) {
  return into_drives_[drive_of(from == host_ ? to : from)];
}

void SsdRouter::Detour::send_down() {
  router->send_leg(router->host_, destination, size, then<&Detour::finish>(this));
}

void SsdRouter::Detour::write_to_storage() {
  router->storage_port.send(request->payload(), then<&Detour::finish>(this));
}

void SsdRouter::Detour::finish() {
  router->detours_.finish(*this, then<&Request::complete>(request));
}

}  // namespace nearside
