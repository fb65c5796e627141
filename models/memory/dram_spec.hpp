#pragma once

#include <fmt/format.h>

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

  /// Throws InputError unless programs have room for `page`, whose size has the `page_key`.
  void check(const Config& config, Bytes page = {}, const std::string& page_key = {}) const {
    const std::string capacity_key = prefix + "capacity";
    const std::string reserved_key = prefix + "reserved";
    if (reserved >= capacity) {
      refuse_settings(
          config, {reserved_key, capacity_key},
          fmt::format("{} is {}, which leaves programs nothing of the {} of {}", reserved_key,
                      to_text(reserved), capacity_key, to_text(capacity)));
    }
    if (usable() >= page) return;
    refuse_settings(config, {reserved_key, capacity_key, page_key},
                    fmt::format("the {}'s memory of {} is too small for one page of {}; raise "
                                "{}, or lower {}",
                                prefix.substr(0, prefix.find('.')), to_text(usable()),
                                to_text(page), capacity_key, page_key));
  }

  [[nodiscard]] Bytes usable() const { return capacity - reserved; }
};

}  // namespace nearside
