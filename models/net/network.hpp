#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "models/compute/node.hpp"
#include "models/net/network_spec.hpp"

namespace nearside {

/// The nodes that a network joins.
struct Endpoints {
  std::vector<Node*> hosts;
  Node* controller = nullptr;         ///< Of the array, if it has one.
  std::vector<Node*> drives;          ///< Null for a plain disk.
  std::vector<Node*> buffers;         ///< Their numbers follow those of the drives.
  std::vector<std::uint32_t> groups;  ///< How many of the drives are in each, in their order.
};

/// Carries messages between any two of its nodes, and has them do their share of the work.
class Network {
 public:
  virtual ~Network() = default;

  /// Takes the node's payloads with MessageFields, and responds when the destination has all of
  /// one.
  virtual tlm::tlm_target_socket<>& socket_of(NodeId node) = 0;
  /// Of the messages that the hosts have sent and received.
  [[nodiscard]] virtual Bytes host_bytes() const = 0;
};

/// The model that a checked spec chooses, which is not `none`. The spec and the nodes must outlive
/// it.
std::unique_ptr<Network> make_network(const char* name, Simulation& simulation,
                                      const NetworkSpec& spec, const Endpoints& endpoints);

}  // namespace nearside
