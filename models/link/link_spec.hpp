#pragma once

#include "platform/core/parameters.hpp"

namespace nearside {

/// A full-duplex link.
struct LinkSpec {
  Bandwidth bandwidth;
  EnergyPerByte energy;
  Power idle_power;
  std::string prefix;         ///< Of its keys.
  std::string bandwidth_key;  ///< Some links take their rate from elsewhere.

  void declare(Parameters& keys) {
    prefix = keys.prefix();
    bandwidth_key = prefix + "bandwidth";
    keys.add("bandwidth", bandwidth, {"1KB/s", "1PB/s"}, "Data rate in each direction");
    keys.add("energy", energy, {"0pJ/bit", "1uJ/bit"}, "Energy to move a bit");
    keys.add("idle_power", idle_power, {"0W", "1kW"}, "What each direction always draws");
  }
};

/// The link with the rate that another key gives it, unless that is auto.
template <class Link>
Link with_own_rate(Link link, std::optional<Bandwidth> rate, const char* key) {
  if (!rate) return link;
  link.bandwidth = *rate;
  link.bandwidth_key = key;
  return link;
}

}  // namespace nearside
