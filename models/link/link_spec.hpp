#pragma once

#include "platform/core/parameters.hpp"

namespace nearside {

/// A full-duplex link.
struct LinkSpec {
  Bandwidth bandwidth;
  EnergyPerByte energy;
  Power idle_power;

  void declare(Parameters& keys) {
    keys.add("bandwidth", bandwidth, {"1KB/s", "1PB/s"}, "Data rate in each direction");
    keys.add("energy", energy, {"0pJ/bit", "1uJ/bit"}, "Energy to move a bit");
    keys.add("idle_power", idle_power, {"0W", "1kW"}, "What each direction always draws");
  }
};

}  // namespace nearside
