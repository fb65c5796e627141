#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "models/compute/node.hpp"
#include "models/net/network_spec.hpp"

namespace nearside {

/// What one NIC belongs to.
struct Endpoint {
  Node* node = nullptr;  ///< That does the NIC's work. Null if an adapter does.
  std::string name;
  std::string kind;  ///< As in "links to drives".
  Equipment equipment = Equipment::drives;
  const Part* part = nullptr;
};

/// What a network joins. Addresses count from 0 through the drives, the others and the hosts.
struct Endpoints {
  std::vector<Endpoint> drives;
  std::vector<Endpoint> others;  ///< Those beside the hosts, or the controller of the array.
  std::vector<Endpoint> hosts;
  std::vector<std::uint32_t> groups;  ///< How many of the drives are in each, in their order.
};

/// Carries messages between any two of its endpoints, and has their nodes do their share of the
/// work.
class Network {
 public:
  virtual ~Network() = default;

  /// Takes the endpoint's messages, whose address is that of their destination, and responds when
  /// that has all of one.
  virtual TargetSocket& socket_of(std::uint32_t address) = 0;
  /// Of the messages that the hosts have sent and received.
  [[nodiscard]] virtual Bytes host_bytes() const = 0;
};

/// The model that a checked spec chooses, which is not `none`. The spec and the nodes must outlive
/// it.
std::unique_ptr<Network> make_network(const char* name, Simulation& simulation,
                                      const NetworkSpec& spec, const Endpoints& endpoints);

}  // namespace nearside
