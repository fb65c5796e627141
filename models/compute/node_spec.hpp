#pragma once

#include "models/compute/processor_spec.hpp"
#include "models/memory/dram_spec.hpp"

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
