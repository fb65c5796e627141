#pragma once

#include <memory>

#include "models/compute/node.hpp"

namespace nearside {

/// Charges the memories at the two ends of a transfer. A memory is charged while the rest of the
/// transfer goes on, so it delays that only if it is the slower.
class DmaEngine {
 public:
  /// Made while its module is. The `node` is that of the device, if it has one.
  DmaEngine(Simulation& simulation, Node* node) : far_port(simulation, "dma_port"), node_(node) {
    if (node == nullptr) return;
    own_port_ = std::make_unique<InitiatorPort>(simulation, "memory_port");
    own_port_->socket.bind(node->add_dma_socket());
  }

  /// To the memories of others.
  InitiatorPort far_port;

  /// A message between the node and another. It also goes through the `bus`, if one is given.
  void carry(Request& request, InitiatorPort* bus = nullptr) {
    const MessageFields& message = *find_extension<MessageFields>(request.payload());
    const bool leaves = message.from == node_->id();
    Transfer& transfer = open(request, bus);
    transfer.charge(far_port, message.window.address(), leaves);
    transfer.charge(*own_port_, 0, !leaves);
  }

  /// A request that goes to the `medium`, and whose data is in the node's own memory or in that of
  /// the `window`.
  void serve(Request& request, InitiatorPort& medium, Access access, std::optional<Window> window) {
    Transfer& transfer = open(request, &medium);
    if (access != Access::read && access != Access::write) return;
    transfer.charge(window ? far_port : *own_port_, window.value_or(Window()).address(),
                    access == Access::read);
  }

  /// A peer's read or write of the node's memory, which crosses the `bus` as a message does.
  void admit(Request& request, InitiatorPort& bus) {
    Transfer& transfer = open(request, nullptr);
    Payload& message = messages_.take(tlm::TLM_WRITE_COMMAND, 0, size_of(request.payload()));
    extension<MessageFields>(message) = {node_->id(), node_->id()};
    bus.send_and_release(message, transfer.part());
    transfer.charge(*own_port_, 0, request.payload().is_write());
  }

 private:
  struct Transfer {
    DmaEngine* engine = nullptr;
    Request* request = nullptr;
    int parts_left = 0;

    Callback part() {
      ++parts_left;
      return then<&Transfer::part_done>(this);
    }
    void charge(InitiatorPort& memory, std::uint64_t address, bool fills_it) {
      const tlm::tlm_command command = fills_it ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND;
      memory.send_and_release(engine->payloads_.take(command, address, size_of(request->payload())),
                              part());
    }
    void part_done() {
      if (--parts_left == 0) engine->transfers_.finish(*this, then<&Request::complete>(request));
    }
  };

  Transfer& open(Request& request, InitiatorPort* onwards) {
    Transfer& transfer = transfers_.start({this, &request, 0});
    if (onwards != nullptr) onwards->send(request.payload(), transfer.part());
    return transfer;
  }

  Node* node_;
  std::unique_ptr<InitiatorPort> own_port_;
  PayloadPool payloads_;
  PayloadPool messages_;
  Pool<Transfer> transfers_;
};

}  // namespace nearside
