#pragma once

#include <cstdint>
#include <optional>

#include "models/flash/geometry.hpp"
#include "models/link/link_spec.hpp"
#include "platform/core/parameters.hpp"

namespace nearside {

/// The links between the coprocessors of neighbouring packages.
struct RingSpec {
  bool enabled = false;
  LinkSpec link;
  Duration latency;

  void declare(Parameters& keys);
};

/// The flash array of an SSD, with its buses and buffers.
struct SsdSpec {
  Geometry geometry;
  Duration read_time;
  Duration program_time;
  std::uint32_t endurance = 0;
  Power read_power;
  Power program_power;
  Power selected_power;
  Power standby_power;
  Bandwidth bus_bandwidth;
  EnergyPerByte bus_energy;
  EnergyPerByte channel_energy;
  std::optional<Bytes> page_buffer;
  std::optional<Bytes> transfer_buffer;
  std::optional<Bytes> compute_buffer;
  RingSpec links;

  void declare(Parameters& keys);
  /// Throws InputError for values that cannot work together. `prefix` is that of its keys.
  void check(const Config& config, const std::string& prefix) const;

  /// What can be addressed: a whole number of stripes.
  [[nodiscard]] Bytes capacity() const { return geometry.capacity(); }
  [[nodiscard]] std::uint32_t page_buffer_pages() const;
  [[nodiscard]] std::uint32_t transfer_buffer_pages() const;
  [[nodiscard]] std::uint32_t compute_buffer_pages() const;
};

}  // namespace nearside
