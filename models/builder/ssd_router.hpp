#pragma once

#include <cstdint>
#include <deque>

#include "models/builder/ssd_drive.hpp"
#include "platform/core/stripe_map.hpp"

namespace nearside {

/// Routes the storage requests and messages of a host and of the nodes in its array of SSDs. The
/// drives cannot reach each other, so what goes between two of them passes through the host's
/// memory, over the links of both.
class SsdRouter : public sc_core::sc_module {
 public:
  SsdRouter(const sc_core::sc_module_name& name, Simulation& simulation, StripeMap map, Node& host,
            std::deque<SsdDrive>& drives);

  /// The block requests of every node, with the addresses of the array.
  InitiatorPort storage_port;

 private:
  /// A request whose data stops in the host's memory between two legs.
  struct Detour {
    SsdRouter* router = nullptr;
    Request* request = nullptr;
    NodeId destination;
    Bytes size;  ///< What makes the detour.

    void send_down();
    void write_to_storage();
    void finish();
  };

  void connect(Simulation& simulation, Node& node);
  void accept(Request& request);
  void route_message(Request& request, const MessageFields& message);
  void route_block_request(Request& request, NodeId requester);
  void send_leg(NodeId from, NodeId to, Bytes size, Callback done);
  /// Of the node at either end that is not the host.
  InitiatorPort& drive_port(NodeId from, NodeId to);
  [[nodiscard]] std::uint32_t drive_of(NodeId node) const { return node.index % map_.members; }

  StripeMap map_;
  NodeId host_;
  std::deque<TargetPort> from_nodes_;
  std::deque<InitiatorPort> into_drives_;
  PayloadPool payloads_;
  Pool<Detour> detours_;
};

}  // namespace nearside
