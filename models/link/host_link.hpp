#pragma once

#include <string>

#include "models/link/link_spec.hpp"
#include "platform/core/transfer_timer.hpp"
#include "platform/sim/ports.hpp"
#include "platform/sim/resource.hpp"

namespace nearside {

/// A link such as PCIe. The host's commands go down it at no cost, and the drive moves all data
/// over it by reading and writing the host's memory.
class HostLink : public sc_core::sc_module {
 public:
  /// `label` names it in tables. Data arrives `latency` after it has crossed, and does not hold the
  /// link meanwhile.
  HostLink(const sc_core::sc_module_name& name, Simulation& simulation, const LinkSpec& spec,
           const std::string& label, Duration latency = {});

  TargetPort commands_from_host;
  InitiatorPort commands_to_drive;
  TargetPort dma_from_drive;
  InitiatorPort dma_to_memory;

  [[nodiscard]] const std::string& label() const { return label_; }
  /// In both directions.
  [[nodiscard]] Bytes bytes_moved() const;

 private:
  /// A write crosses the link and then enters memory; a read does the two the other way round.
  struct Dma {
    HostLink* link = nullptr;
    Request* request = nullptr;

    void start();
    void cross();
    void travel();
    void arrive();
    void finish();
  };

  void forward_command(Request& request);
  void begin_dma(Request& request);

  Agenda& agenda_;
  std::string label_;
  TransferTimer timer_;
  Duration latency_;
  Cause& latency_cause_;
  Resource upstream_;
  Resource downstream_;
  Pool<Dma> dmas_;
};

}  // namespace nearside
