#pragma once

#include <cstdint>
#include <memory>

#include "models/builder/system_spec.hpp"
#include "models/compute/node.hpp"
#include "models/disk/disk.hpp"
#include "platform/core/stripe_map.hpp"

namespace nearside {

/// A disk on a bus of its own, and the processor in it if it has one. The processor reaches its own
/// disk without the bus, and everything else through the host's memory.
///
/// A memory is charged while the disk works, so it delays a request only if it is the slower.
class DiskDrive : public sc_core::sc_module {
 public:
  /// The spec must outlive it.
  DiskDrive(const sc_core::sc_module_name& name, Simulation& simulation, const SystemSpec& spec,
            std::uint32_t index);

  tlm::tlm_target_socket<>& host_socket() { return host_port_.socket; }
  /// Reads and writes the host's memory.
  tlm::tlm_initiator_socket<>& dma_socket() { return host_memory_port_.socket; }
  /// Carries what its processor has for other drives. Only for a processor in an array.
  tlm::tlm_initiator_socket<>& array_socket() { return array_port_->socket; }

  /// Null if it has none.
  Node* processor() { return processor_ ? &processor_->node : nullptr; }
  [[nodiscard]] const Disk& disk() const { return disk_; }

 private:
  struct Processor {
    Processor(DiskDrive& drive, Simulation& simulation, const NodeSpec& spec);

    Node node;
    TargetPort port;
    InitiatorPort disk_port;
    InitiatorPort memory_port;
  };

  /// A request, on one leg of its way after another. The parts of a leg go on at once.
  struct Transfer {
    DiskDrive* drive = nullptr;
    Request* request = nullptr;
    Bytes size;  ///< Of the data that moves.
    int parts_left = 0;
    Callback after_leg;

    void serve_host();
    void serve_processor();
    void use_own_disk();
    void cross_bus(Callback next);
    void cross_bus_and_finish() { cross_bus(then<&Transfer::finish>(this)); }
    void go_to_array(Callback next) const;
    void go_to_array_and_finish() { go_to_array(then<&Transfer::finish>(this)); }

    Callback part();
    void charge(InitiatorPort& memory, bool fills_it);
    void part_done();
    void finish();
  };

  Transfer& open(Request& request);

  StripeMap map_;
  std::uint32_t index_;
  TargetPort host_port_;
  InitiatorPort host_memory_port_;
  InitiatorPort bus_port_;
  Disk disk_;
  std::unique_ptr<Processor> processor_;
  std::unique_ptr<InitiatorPort> array_port_;
  PayloadPool memory_payloads_, message_payloads_;
  Pool<Transfer> transfers_;
};

}  // namespace nearside
