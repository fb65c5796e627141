#pragma once

#include <list>
#include <map>
#include <string>
#include <vector>

#include "models/link/device.hpp"
#include "models/link/junction.hpp"
#include "models/link/pcie_link.hpp"
#include "models/link/switch_spec.hpp"

namespace nearside {

/// The devices and the switches below the first host.
class PcieTree {
 public:
  /// A switch, or the host itself.
  struct Branch {
    const SwitchSpec* spec = nullptr;  ///< Null for the host, as are the next three.
    const Part* part = nullptr;
    PcieLink* uplink = nullptr;
    const Branch* parent = nullptr;
    std::vector<Branch*> children;
    std::vector<Device*> devices;

    /// Whether traffic between the two turns at a switch.
    [[nodiscard]] bool is_peer_of(const Branch& other) const;
  };

  /// By the name of its part. It need not have been added yet.
  Branch& branch(const std::string& name) { return branches_[name]; }
  void add_switch(const SwitchSpec& spec, const Part& part, PcieLink& uplink);
  /// Binds everything, once all is there.
  void wire(Simulation& simulation, Node& host);

  /// After that. The host's own, if no peer can reach the device.
  [[nodiscard]] Window window_of(const Device* device) const;
  /// What has crossed the links that end at the host.
  [[nodiscard]] Bytes host_bytes() const;

 private:
  /// The windows in a branch, and the socket that takes their traffic from the switch above.
  struct WayIn {
    std::vector<Window> windows;
    TargetSocket* socket = nullptr;
  };

  /// `up` leads to the host. Peers above reach into a branch that `is_open`.
  WayIn wire(Simulation& simulation, const Branch& branch, TargetSocket& up, bool is_open);

  std::map<std::string, Branch> branches_{{"host", {}}};
  std::map<const Device*, Window> windows_;
  std::list<Junction> junctions_;
};

}  // namespace nearside
