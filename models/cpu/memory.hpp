#pragma once

#include <string>

#include "models/cpu/memory_spec.hpp"
#include "platform/core/transfer_timer.hpp"
#include "platform/sim/ports.hpp"
#include "platform/sim/resource.hpp"

namespace nearside {

/// The time and energy of a DRAM. It serves accesses in order of arrival and stores nothing.
class Memory : public sc_core::sc_module {
 public:
  Memory(const sc_core::sc_module_name& name, Simulation& simulation, const MemorySpec& spec,
         std::string group);

  TargetPort processor_port;
  TargetPort dma_port;

 private:
  void access(Request& request);

  TransferTimer timer_;
  Resource array_;
};

}  // namespace nearside
