#pragma once

#include <deque>
#include <optional>
#include <string>

#include "models/disk/disk.hpp"
#include "models/drive/drive.hpp"
#include "models/link/dma_engine.hpp"
#include "models/volume/raid0.hpp"

namespace nearside {

/// A disk on a bus of its own, or one or more on a network, and the processor in the drive if it
/// has one. That reaches its own disks without the bus. It is made while a module is.
class DiskDrive final : public Drive {
 public:
  /// The specs must outlive it.
  struct Contents {
    const DiskSpec* disk = nullptr;
    StripeMap disks;
    const NodeSpec* processor = nullptr;  ///< Null for a plain disk.
    /// These name its classes in tables.
    std::string node_label = "drive";
    std::string disk_label = "disk";
  };

  /// Its processor is the node `id`. Without a `service`, it is attached by its bus.
  DiskDrive(Simulation& simulation, const Contents& contents, NodeId id,
            std::optional<NetworkService> service);

  [[nodiscard]] DiskCounts counts() const;

  TargetSocket& host_socket() override {
    return server_ ? server_->request_port.socket : add_socket();
  }
  std::vector<Node*> nodes() override;
  TargetSocket& add_socket() override;
  InitiatorPort& dma_port() override { return bus_->engine.far_port; }
  TargetSocket* open_window() override;
  [[nodiscard]] Bytes link_bytes() const override { return disks_.front().bus_bytes(); }

 private:
  struct Bus {
    Bus(Simulation& simulation, Disk& disk, Node* processor);

    DmaEngine engine;
    InitiatorPort across;
    InitiatorPort local;
  };

  void join_network(const Contents& contents, NodeId id, NetworkService service);
  void accept(Request& request);

  Simulation& simulation_;
  std::deque<Disk> disks_;
  std::unique_ptr<Node> processor_;
  // One of these.
  std::unique_ptr<Bus> bus_;
  std::unique_ptr<BlockServer> server_;
  std::unique_ptr<Raid0> array_;  ///< Not for a single disk.
  AddedPorts<TargetPort> ports_;
};

}  // namespace nearside
