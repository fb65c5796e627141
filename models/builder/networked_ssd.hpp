#pragma once

#include <cstdint>

#include "models/builder/block_server.hpp"
#include "models/ssd/ssd.hpp"

namespace nearside {

/// An SSD on a network, which takes the place of its PCIe link. Its controller is the drive's node.
class NetworkedSsd : public sc_core::sc_module {
 public:
  NetworkedSsd(const sc_core::sc_module_name& name, Simulation& simulation, const SystemSpec& spec,
               std::uint32_t index, Messenger& messenger)
      : sc_module(name),
        ssd_("ssd", simulation, spec.ssd, spec.controller,
             spec.coproc.enabled ? &spec.coproc.processor : nullptr,
             SsdSeat::on_network(index, spec.drives.count)),
        server_("server", simulation, ssd_.controller().id(), messenger, spec.network.command_size,
                false) {
    ssd_.controller().add_accelerator(spec.accelerator);
    server_.device_port.socket.bind(ssd_.host_port.socket);
    messenger.ssd_socket(index).bind(ssd_.message_socket());
    for (Node* coprocessor : ssd_.coprocessors()) messenger.connect_coprocessor(*coprocessor);
  }

  tlm::tlm_target_socket<>& request_socket() { return server_.request_port.socket; }
  Ssd& ssd() { return ssd_; }
  [[nodiscard]] const Ssd& ssd() const { return ssd_; }

 private:
  Ssd ssd_;
  BlockServer server_;
};

}  // namespace nearside
