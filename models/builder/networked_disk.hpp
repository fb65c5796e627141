#pragma once

#include <deque>
#include <memory>
#include <string>

#include "models/builder/block_server.hpp"
#include "models/disk/disk.hpp"
#include "models/volume/raid0.hpp"

namespace nearside {

/// A drive of disks, or a buffer node, on a network, which takes the place of the disks' buses.
class NetworkedDisk : public sc_core::sc_module {
 public:
  /// What it is made of. The specs must outlive it.
  struct Parts {
    const DiskSpec* disk = nullptr;
    StripeMap disks;
    const NodeSpec* node = nullptr;  ///< Null for a plain disk.
    /// These name its classes in tables.
    std::string node_label;
    std::string disk_label;
  };

  NetworkedDisk(const sc_core::sc_module_name& name, Simulation& simulation, const Parts& parts,
                NodeId id, Messenger& messenger, Bytes command_size);

  tlm::tlm_target_socket<>& request_socket() { return server_.request_port.socket; }
  /// Null in a plain disk.
  [[nodiscard]] Node* processor() const { return processor_.get(); }
  [[nodiscard]] DiskCounts counts() const;

 private:
  std::deque<Disk> disks_;
  std::unique_ptr<Raid0> array_;  ///< Not for a single disk.
  std::unique_ptr<Node> processor_;
  BlockServer server_;
};

}  // namespace nearside
