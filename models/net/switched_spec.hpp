#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "models/link/link_spec.hpp"
#include "models/net/frame_spec.hpp"

namespace nearside {

/// A link that is long enough for its latency to count.
struct CableSpec : LinkSpec {
  Duration latency;

  void declare(Parameters& keys);
};

/// The links from a switch to the switch or router above it.
struct UplinkSpec {
  std::uint32_t count = 1;
  std::optional<Bandwidth> bandwidth;
  std::optional<Duration> latency;

  void declare(Parameters& keys);
};

/// The Ethernet ports of each drive.
struct DrivePortsSpec {
  std::uint32_t active = 1;
  std::uint32_t standby = 0;

  void declare(Parameters& keys);
};

/// A switch or a router.
struct ForwarderSpec {
  Duration latency;
  Bytes port_buffer;
  Power port_power;

  void declare(Parameters& keys);
};

/// A tree of store-and-forward switches for each group of drives, and a router over the groups.
struct SwitchedSpec {
  FrameSpec frame;
  Bytes chunk_size;
  Bytes nic_buffer;
  CableSpec link;
  std::optional<Bandwidth> host_link_bandwidth;
  std::optional<Bandwidth> buffer_link_bandwidth;
  DrivePortsSpec drive_ports;
  bool has_host_switch = false;
  UplinkSpec uplink;
  std::vector<std::uint64_t> tree;  ///< Empty if it grows with the drives.
  std::uint32_t switch_ports = 0;
  ForwarderSpec switches;
  std::optional<Bandwidth> fabric_bandwidth;  ///< Of a switch that has drives. Empty for no limit.
  ForwarderSpec router;
  std::optional<Bandwidth> router_bandwidth;  ///< Empty for no limit.
  bool has_gateway = false;

  void declare(Parameters& keys);
  /// Throws InputError for values that cannot work together, or leave a drive unconnected.
  void check(const Config& config, const std::vector<std::uint32_t>& groups) const;

  /// `chunk_size` in whole frames, and at least one.
  [[nodiscard]] std::uint64_t frames_in_chunk() const;
  [[nodiscard]] CableSpec host_cable() const;
  [[nodiscard]] CableSpec buffer_cable() const;
  [[nodiscard]] CableSpec uplink_cable() const;
};

}  // namespace nearside
