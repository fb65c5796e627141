#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "models/builder/disk_drive.hpp"
#include "models/builder/networked_drives.hpp"
#include "models/builder/ssd_drive.hpp"
#include "models/builder/ssd_router.hpp"
#include "models/builder/system_spec.hpp"
#include "models/link/junction.hpp"
#include "models/volume/raid0.hpp"

namespace nearside {

/// Builds and binds the hardware of a spec, and knows which node is nearest to which page.
class System {
 public:
  /// `machine` is the spec's, as the program that will run sees it.
  System(Simulation& simulation, const SystemSpec& spec, Machine machine);
  System(Simulation& simulation, const SystemSpec& spec)
      : System(simulation, spec, spec.machine()) {}

  /// These throw SimulationError for a node that the system lacks. Only `node` knows those that are
  /// in no tier: the further hosts, and the buffer nodes.
  [[nodiscard]] const std::vector<Node*>& nodes(Placement placement) const;
  [[nodiscard]] Node& node(NodeId id) const;
  [[nodiscard]] Node& node_near(Placement placement, std::uint64_t page) const;

  /// The `n`th of the pages from `first` on that a node can write without going through another.
  [[nodiscard]] std::uint64_t page_near(NodeId node, std::uint64_t first, std::uint64_t n) const;
  /// Where data passes that is copied from storage to storage: the last place that has a DRAM.
  [[nodiscard]] Placement copier() const { return copier_; }

  [[nodiscard]] const Machine& machine() const { return machine_; }
  [[nodiscard]] Bytes page_size() const { return machine_.page_size; }
  /// Pages past the end of storage wrap around, so that sizes alone are never limited.
  [[nodiscard]] std::uint64_t address_of(std::uint64_t page) const {
    return page % total_pages_ * page_size().value();
  }
  /// How many pages keep all the storage busy that one node at the placement is nearest to.
  [[nodiscard]] std::uint64_t stripe_pages(Placement placement) const {
    return std::max<std::uint64_t>(machine_.stripe_pages / nodes(placement).size(), 1);
  }
  /// Of a stream that the placement works on.
  [[nodiscard]] std::uint64_t stripes_in_flight(Placement placement) const {
    return stripes_in_flight_[static_cast<std::size_t>(placement)];
  }

  /// What joins the host to its drives, and the bytes that have crossed it in both directions.
  [[nodiscard]] const char* host_link_name() const {
    if (networked_) return hosts_.size() == 1 ? "the host's link" : "the hosts' links";
    return spec_.has_disks() ? "the bus" : "PCIe";
  }
  [[nodiscard]] Bytes host_link_bytes() const;
  /// Of all the drives and buffer nodes together. None if they are of the other kind.
  [[nodiscard]] std::optional<FlashCounts> flash_counts() const;
  [[nodiscard]] std::optional<DiskCounts> disk_counts() const;

 private:
  void add_hosts(Simulation& simulation);
  void add_ssds(Simulation& simulation);
  void add_disks(Simulation& simulation);
  void add_base_loads(Simulation& simulation);
  /// Returns the socket that takes the requests for the SSDs behind it.
  tlm::tlm_target_socket<>& add_pcie_switch(Simulation& simulation);
  /// Binds the drives to what leads to the host's `memory`, and returns the socket that takes their
  /// requests.
  template <class Drive>
  tlm::tlm_target_socket<>& join(Simulation& simulation, std::deque<Drive>& drives,
                                 tlm::tlm_target_socket<>& memory);

  void enlist(Node& node);

  SystemSpec spec_;
  Machine machine_;
  std::uint64_t total_pages_;
  Placement copier_ = Placement::host;
  std::deque<Node> hosts_;
  std::deque<SsdDrive> ssds_;
  std::deque<DiskDrive> disks_;
  std::unique_ptr<NetworkedDrives> networked_;
  // Only an array has these.
  std::unique_ptr<Raid0> array_;
  std::unique_ptr<Junction> to_host_memory_;
  std::unique_ptr<Junction> to_array_;
  std::unique_ptr<SsdRouter> router_;
  std::unique_ptr<HostLink> uplink_;  ///< Of a PCIe switch.
  std::deque<EnergyMonitor> base_loads_;
  // By Placement.
  std::vector<std::vector<Node*>> nodes_;
  std::vector<std::vector<Node*>> tiers_;
  std::vector<std::uint64_t> stripes_in_flight_;
};

}  // namespace nearside
