#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>

#include "models/builder/system_spec.hpp"
#include "models/net/network.hpp"

namespace nearside {

/// Stands between the nodes and their network. It hands messages to the network, by way of the host
/// if drives may not reach each other, and by way of its SSD's controller for a coprocessor. It
/// hands block requests to the storage, which takes no time.
class Messenger : public sc_core::sc_module {
 public:
  Messenger(const sc_core::sc_module_name& name, Simulation& simulation, const SystemSpec& spec);

  /// The block requests of every node but the buffer nodes.
  InitiatorPort storage_port;
  /// Those of one buffer node.
  tlm::tlm_initiator_socket<>& buffer_socket(std::uint32_t index) {
    return to_buffer_disks_.at(index).socket;
  }
  /// The messages between the nodes in one SSD.
  tlm::tlm_initiator_socket<>& ssd_socket(std::uint32_t drive) {
    return into_ssds_.at(drive).socket;
  }

  /// Each element of the network must be connected once. A plain disk has no `node`.
  void connect(NodeId element, Node* node, Network& network);
  /// So must each coprocessor.
  void connect_coprocessor(Node& node);

  /// The element of the network that a node is, or is in.
  [[nodiscard]] NodeId element_of(NodeId node) const;

  /// One message. Calls back when the destination has all of it, at once if that is the sender.
  void carry(const MessageFields& message, Bytes size, Callback done);

 private:
  struct Station {
    Station(Messenger& messenger, Simulation& simulation, const std::string& name, bool has_node);

    std::optional<TargetPort> from_node;
    InitiatorPort to_network;
  };

  /// The nodes that a message passes. At most: a coprocessor, its controller, the host, another
  /// controller and its coprocessor.
  struct Path {
    static constexpr std::size_t longest = 5;

    std::array<NodeId, longest> stops;
    std::size_t length = 0;

    void go_to(NodeId node);
  };

  /// A message that passes other nodes in pieces. Each receives one whole while it sends on the one
  /// before.
  struct Relay {
    Messenger* messenger = nullptr;
    Path path;
    std::array<Bytes, Path::longest> held;  ///< By stop.
    Bytes undelivered;
    Lease* lease = nullptr;
    int legs_left = 0;
    Callback done;

    void step();
    void leg_ended();
  };

  void accept(Request& request);
  [[nodiscard]] Path path_between(NodeId from, NodeId to) const;
  /// From one stop to the next.
  void send(const MessageFields& leg, Bytes size, Callback done);
  Station& station(NodeId element);
  [[nodiscard]] bool is_drive(NodeId node) const {
    return node.placement == Placement::drive && node.index < drives_;
  }

  Agenda& agenda_;
  Distribution distribution_;
  std::uint32_t hosts_;
  std::uint32_t drives_;
  std::deque<Station> stations_;  ///< The hosts, the drives, the buffer nodes, and any controller.
  std::deque<TargetPort> from_coprocessors_;
  std::deque<InitiatorPort> into_ssds_;
  std::deque<InitiatorPort> to_buffer_disks_;
  PayloadPool payloads_;
  Pool<Relay> relays_;
};

}  // namespace nearside
