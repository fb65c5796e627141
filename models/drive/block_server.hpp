#pragma once

#include <optional>

#include "models/builder/router.hpp"

namespace nearside {

/// Serves any node's block requests from the device in a drive on a network. Those of another node
/// come as a message with the command and any data to write, and are answered by one with the
/// completion and any data read. All data passes any DRAM that the drive has, while the device
/// works.
class BlockServer : public sc_core::sc_module {
 public:
  BlockServer(const sc_core::sc_module_name& name, Simulation& simulation, NodeId drive,
              Router& router, Bytes command_size, bool charges_dram);

  TargetPort request_port;
  InitiatorPort device_port;
  /// If the drive has a DRAM that its device does not charge.
  std::optional<InitiatorPort> memory_port;

 private:
  struct Service {
    BlockServer* server = nullptr;
    Request* request = nullptr;
    NodeId requester;
    Bytes written;
    Bytes read;
    int parts_left = 0;

    void use_device();
    void part_done();
  };

  void accept(Request& request);

  NodeId drive_;
  Router& router_;
  Bytes command_size_;
  PayloadPool memory_payloads_;
  Pool<Service> services_;
};

}  // namespace nearside
