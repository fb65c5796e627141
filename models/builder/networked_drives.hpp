#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "models/builder/networked_disk.hpp"
#include "models/builder/networked_ssd.hpp"

namespace nearside {

/// Disks or SSDs, any array controller or buffer nodes, and the network that joins them and the
/// hosts. Every node but a buffer node sees the same pages, striped over all the drives.
class NetworkedDrives {
 public:
  /// The spec and the hosts must outlive it.
  NetworkedDrives(Simulation& simulation, const SystemSpec& spec, const std::vector<Node*>& hosts);

  /// All but the hosts, in no order.
  [[nodiscard]] const std::vector<Node*>& nodes() const { return nodes_; }
  /// Of the messages that the hosts have sent and received.
  [[nodiscard]] Bytes host_bytes() const { return network_->host_bytes(); }
  /// Of all together, with the buffer nodes. None without any of that kind.
  [[nodiscard]] std::optional<DiskCounts> disk_counts() const;
  [[nodiscard]] std::optional<FlashCounts> flash_counts() const;

 private:
  /// A NIC reaches memory through its node, and SystemC refuses a socket that is bound to nothing.
  struct Plug : sc_core::sc_module {
    Plug(const sc_core::sc_module_name& name, Simulation& simulation, Node& node)
        : sc_module(name), port(simulation, "port") {
      port.socket.bind(node.dma_socket());
    }

    InitiatorPort port;
  };

  void plug(Simulation& simulation, Node& node);
  void add_array_controller(Simulation& simulation, const SystemSpec& spec);
  void add_disks(Simulation& simulation, const SystemSpec& spec);
  void add_ssds(Simulation& simulation, const SystemSpec& spec);
  void add_buffers(Simulation& simulation, const SystemSpec& spec);
  /// Gives the block requests of all nodes to these drives.
  template <class Drive>
  void stripe_over(std::deque<Drive>& drives, Simulation& simulation, const SystemSpec& spec);
  void add_network(Simulation& simulation, const SystemSpec& spec);

  Messenger messenger_;
  Endpoints endpoints_;
  std::deque<Plug> plugs_;
  std::unique_ptr<Node> controller_;
  std::deque<NetworkedDisk> disks_;
  std::deque<NetworkedSsd> ssds_;
  std::deque<NetworkedDisk> buffers_;
  std::unique_ptr<Raid0> array_;  ///< Not for a single drive.
  std::unique_ptr<Network> network_;
  std::vector<Node*> nodes_;
};

}  // namespace nearside
