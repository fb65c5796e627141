#pragma once

#include "models/cpu/dram_spec.hpp"
#include "models/cpu/processor_spec.hpp"

namespace nearside {

/// A processor with a DRAM of its own.
struct NodeSpec {
  ProcessorSpec processor;
  DramSpec dram;

  void declare(Parameters& keys) {
    processor.declare(keys);
    keys.group("dram", dram);
  }
};

}  // namespace nearside
