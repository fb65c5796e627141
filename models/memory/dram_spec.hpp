#pragma once

#include "platform/core/parameters.hpp"

namespace nearside {

/// A DRAM with one port, shared by reads and writes.
struct DramSpec {
  Bytes capacity;
  Bytes reserved;
  Bandwidth bandwidth;
  Power dynamic_power;
  Power static_power;
  std::string prefix;  ///< Of its keys.

  void declare(Parameters& keys) {
    prefix = keys.prefix();
    keys.add("capacity", capacity, {"1KiB", "1PiB"}, "Its size");
    keys.add("reserved", reserved, {"0B", "1PiB"},
             "What the system keeps for itself; programs have the rest")
        .or_default("0B");
    keys.add("bandwidth", bandwidth, {"1KB/s", "1PB/s"}, "Reads and writes together");
    keys.add("dynamic_power", dynamic_power, {"0W", "10kW"},
             "What it draws on top of its static power while moving data");
    keys.add("static_power", static_power, {"0W", "10kW"}, "What it always draws");
  }

  [[nodiscard]] Bytes usable() const { return capacity - reserved; }
};

}  // namespace nearside
