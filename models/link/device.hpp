#pragma once

#include <vector>

#include "models/compute/node.hpp"

namespace nearside {

/// A drive or a node, as the system wires it to PCIe or to the network.
class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  /// The first has the DRAM. A plain disk has none.
  virtual std::vector<Node*> nodes() = 0;
  /// A new socket for the messages from and to its nodes, and for their requests to its own medium.
  virtual TargetSocket& add_socket() = 0;

  // Only for a device on PCIe.
  /// Reads and writes the memories of others.
  virtual InitiatorPort& dma_port() = 0;
  /// Returns the socket by which its peers reach its DRAM, or null if they cannot.
  virtual TargetSocket* open_window() = 0;
  /// What has crossed its link, in both directions.
  [[nodiscard]] virtual Bytes link_bytes() const = 0;
};

}  // namespace nearside
