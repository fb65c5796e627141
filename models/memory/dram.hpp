#pragma once

#include <string>

#include "models/memory/dram_spec.hpp"
#include "platform/core/transfer_timer.hpp"
#include "platform/sim/ports.hpp"
#include "platform/sim/resource.hpp"

namespace nearside {

/// The time and energy of a DRAM. It serves one access at a time, and stores nothing.
class Dram : public sc_core::sc_module {
 public:
  Dram(const sc_core::sc_module_name& name, Simulation& simulation, const DramSpec& spec,
       std::string group);

  /// A new one, for the processor or a device.
  TargetSocket& add_socket();

  void arbitrate(const Arbitration& rules) { array_.arbitrate(rules); }
  [[nodiscard]] bool is_shared() const { return sharers_.are_several(); }

 private:
  void access(Request& request);

  Simulation& simulation_;
  AddedPorts<TargetPort> ports_;
  TransferTimer timer_;
  Resource array_;
  Sharers sharers_;
};

}  // namespace nearside
