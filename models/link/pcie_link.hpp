#pragma once

#include <optional>
#include <string>

#include "models/link/link_spec.hpp"
#include "platform/core/transfer_timer.hpp"
#include "platform/sim/ports.hpp"
#include "platform/sim/resource.hpp"

namespace nearside {

/// The link of a device, or the uplink of a switch. All data crosses it as reads and writes of
/// memory: of that beyond the link by the device, and of the device's own by its peers.
class PcieLink : public sc_core::sc_module {
 public:
  /// In tables it is "`label` to the host" and "`label` to the `device`". Data arrives `latency`
  /// after it has crossed, and does not hold the link meanwhile.
  PcieLink(const sc_core::sc_module_name& name, Simulation& simulation, const DriveLinkSpec& spec,
           const std::string& label, const std::string& device, Duration latency = {});
  PcieLink(const sc_core::sc_module_name& name, Simulation& simulation, const LinkSpec& spec,
           const std::string& label, const std::string& device, Duration latency = {})
      : PcieLink(name, simulation, DriveLinkSpec(spec), label, device, latency) {}

  TargetPort from_device;
  InitiatorPort to_host;
  /// Returns the socket by which peers reach the `memory` on the device's side.
  TargetSocket& open_window(TargetSocket& memory);

  /// For the link of a drive, which chooses the order of its own transfers.
  void arbitrate(const Arbitration& rules);

  /// In both directions.
  [[nodiscard]] Bytes bytes_moved() const;

 private:
  /// A write crosses the link and then enters memory; a read does the two the other way round.
  struct Dma {
    PcieLink* link = nullptr;
    Request* request = nullptr;
    InitiatorPort* memory = nullptr;

    void start();
    void cross();
    void travel();
    void arrive();
  };

  Simulation& simulation_;
  TransferTimer timer_;
  Duration latency_;
  Cause& latency_cause_;
  Duration send_time_;
  Duration fetch_time_;
  Resource upstream_;
  std::optional<Resource> downstream_;  ///< None if the two directions take turns on the first.
  AddedPorts<TargetPort> from_peers_;
  AddedPorts<InitiatorPort> to_device_;
  Pool<Dma> dmas_;
};

}  // namespace nearside
