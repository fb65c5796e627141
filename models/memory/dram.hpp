#pragma once

#include <string>

#include "models/memory/dram_spec.hpp"
#include "platform/core/transfer_timer.hpp"
#include "platform/sim/ports.hpp"
#include "platform/sim/resource.hpp"

namespace nearside {

/// The time and energy of a DRAM. It serves accesses in order of arrival and stores nothing.
class Dram : public sc_core::sc_module {
 public:
  Dram(const sc_core::sc_module_name& name, Simulation& simulation, const DramSpec& spec,
       std::string group);

  TargetPort processor_port;
  TargetPort dma_port;

 private:
  void access(Request& request);

  TransferTimer timer_;
  Resource array_;
};

}  // namespace nearside
