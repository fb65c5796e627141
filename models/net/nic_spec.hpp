#pragma once

#include <cmath>
#include <cstdint>

#include "platform/core/parameters.hpp"

namespace nearside {

/// What it costs a node to send a message, and the same again to receive one.
struct NicSpec {
  double cycles_per_message = 0;
  double cycles_per_byte = 0;
  double dram_passes = 0;

  void declare(Parameters& keys) {
    keys.add("cycles_per_message", cycles_per_message, {"0", "1e9"},
             "Cycles of one core to send a message, and again to receive it");
    keys.add("cycles_per_byte", cycles_per_byte, {"0", "100000"}, "The same for each byte of it");
    keys.add("dram_passes", dram_passes, {"0", "100"},
             "How often each byte passes the DRAM at each end; a copy adds 2");
  }

  [[nodiscard]] double cycles_for_bytes(Bytes part) const {
    return cycles_per_byte * static_cast<double>(part.value());
  }
  [[nodiscard]] Bytes memory_traffic(Bytes part) const {
    return Bytes(
        static_cast<std::uint64_t>(std::round(dram_passes * static_cast<double>(part.value()))));
  }
};

}  // namespace nearside
