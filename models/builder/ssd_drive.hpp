#pragma once

#include <string>

#include "models/builder/system_spec.hpp"
#include "models/link/host_link.hpp"
#include "models/ssd/ssd.hpp"

namespace nearside {

/// An SSD at the end of a PCIe link of its own.
class SsdDrive {
 public:
  /// The `suffix` tells its modules from those of other drives.
  SsdDrive(Simulation& simulation, const SystemSpec& spec, const std::string& suffix,
           SsdSeat seat = {})
      : link_(("pcie" + suffix).c_str(), simulation, spec.pcie, "PCIe"),
        ssd_(("ssd" + suffix).c_str(), simulation, spec.ssd, spec.controller,
             spec.coproc.enabled ? &spec.coproc.processor : nullptr, seat) {
    ssd_.controller().add_accelerator(spec.accelerator);
    link_.commands_to_drive.socket.bind(ssd_.host_port.socket);
    ssd_.dma_socket().bind(link_.dma_from_drive.socket);
  }

  tlm::tlm_target_socket<>& host_socket() { return link_.commands_from_host.socket; }
  /// Reads and writes the host's memory.
  tlm::tlm_initiator_socket<>& dma_socket() { return link_.dma_to_memory.socket; }

  Ssd& ssd() { return ssd_; }
  [[nodiscard]] const Ssd& ssd() const { return ssd_; }
  [[nodiscard]] Bytes link_bytes() const { return link_.bytes_moved(); }

 private:
  HostLink link_;
  Ssd ssd_;
};

}  // namespace nearside
