#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "models/ssd/channel.hpp"
#include "models/ssd/ftl.hpp"
#include "models/ssd/host_queues.hpp"
#include "models/ssd/package_ring.hpp"
#include "models/volume/content_store.hpp"

namespace nearside {

/// An SSD whose controller, and optionally whose packages, can compute. It takes the storage
/// requests and messages of the host and of its own nodes, and cuts them into pieces to be moved.
///
/// Unless it is alone, its nodes' ports are left for the system to bind. The data of all other
/// nodes begins and ends in the host's memory, or on a network in the controller's DRAM.
class Ssd : public sc_core::sc_module {
 public:
  Ssd(const sc_core::sc_module_name& name, Simulation& simulation, const SsdSpec& spec,
      const NodeSpec& controller, const ProcessorSpec* coprocessor = nullptr, SsdSeat seat = {});

  /// Takes plain reads and writes, BlockFields and MessageFields.
  TargetPort host_port;
  /// Reads and writes the host's memory, with sizes and no data. If it is left unbound, the way
  /// between the drive and its host takes no time.
  tlm::tlm_initiator_socket<>& dma_socket() {
    has_host_memory_ = true;
    return mover_.host_dma_port.socket;
  }

  /// Unless it is alone: takes the messages from and to its own nodes.
  tlm::tlm_target_socket<>& message_socket() { return node_ports_.front().socket; }

  Node& controller() { return controller_; }
  /// By package index. Empty if the packages have none.
  [[nodiscard]] const std::vector<Node*>& coprocessors() const { return coprocessors_; }
  [[nodiscard]] FlashCounts counts() const;

 private:
  /// A request that is being carried out.
  struct Command final : PieceOwner {
    Ssd* ssd = nullptr;
    Callback done;
    Lease* lease = nullptr;
    Bytes undelivered;
    Bytes unsent;  ///< Of a message, which is let in a few pieces at a time.

    void send_piece(const Route& route);
    void delivered(const Piece& piece, Resource* buffer) override;
  };

  void before_end_of_elaboration() override;
  tlm::tlm_target_socket<>& add_node_port();
  void connect(Node& node);
  [[nodiscard]] Place place_of(NodeId node) const;
  void accept(Request& request);
  void accept_message(Request& request, const MessageFields& fields);
  void execute(Payload& payload, Callback done);
  Command& open_command(Bytes size, Lease* lease, Callback done);

  Simulation& simulation_;
  SsdSpec spec_;
  SsdSeat seat_;
  Bytes capacity_;
  Node controller_;
  DataMover mover_;
  Ftl ftl_;
  HostQueues queues_;
  bool has_host_memory_ = false;
  std::unique_ptr<TargetPort> instant_memory_;  ///< In place of that.
  std::deque<Channel> channels_;
  std::vector<Node*> coprocessors_;
  std::deque<TargetPort> node_ports_;
  std::unique_ptr<PackageRing> ring_;  ///< Null without links.
  std::unique_ptr<InitiatorPort> ring_port_;
  Pool<Command> commands_;
  ContentStore contents_;
  Account& bytes_;
  Bytes bytes_written_;
};

/// Over drives that each have an `ssd()`. None if there are none.
template <class Drive>
std::optional<FlashCounts> total_flash_counts(const std::deque<Drive>& drives) {
  if (drives.empty()) return std::nullopt;
  FlashCounts total = drives.front().ssd().counts();
  for (std::size_t index = 1; index < drives.size(); ++index) total += drives[index].ssd().counts();
  return total;
}

}  // namespace nearside
