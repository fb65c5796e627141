#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "models/flash/channel.hpp"
#include "models/flash/data_mover.hpp"
#include "models/flash/package_ring.hpp"
#include "models/storage/content_store.hpp"

namespace nearside {

/// What the flash array did in a run.
struct FlashCounts {
  std::uint64_t pages_read = 0;
  std::uint64_t pages_programmed = 0;
  Bytes bytes_programmed;
  Bytes bytes_written;       ///< As the requests gave them.
  double share_of_life = 0;  ///< Of the most worn package, if wear is even within it.
};

/// An SSD whose controller, and optionally whose packages, can compute. It takes the storage
/// requests and messages of the host and of its own nodes, and cuts them into pieces to be moved.
class Ssd : public sc_core::sc_module {
 public:
  Ssd(const sc_core::sc_module_name& name, Simulation& simulation, const SsdSpec& spec,
      const NodeSpec& controller, const ProcessorSpec* coprocessor);

  /// Takes plain reads and writes, BlockFields and MessageFields.
  TargetPort host_port;
  /// Reads and writes the host's memory.
  tlm::tlm_initiator_socket<>& dma_socket() { return mover_.host_dma_port.socket; }

  Node& controller() { return controller_; }
  /// By package index. Empty if the packages have none.
  [[nodiscard]] const std::vector<Node*>& coprocessors() const { return coprocessors_; }
  [[nodiscard]] FlashCounts counts() const;

 private:
  void connect(Simulation& simulation, Node& node);
  void accept(Request& request);
  void accept_message(Request& request, const MessageFields& fields);
  void send_piece(DriveCommand& command, const Route& route);
  void accept_block(Request& request, const BlockFields& fields);
  DriveCommand& open_command(Request& request, Lease* lease, std::uint64_t pieces);
  void piece_delivered(const Piece& piece, Resource* buffer);

  SsdSpec spec_;
  Node controller_;
  DataMover mover_;
  std::deque<Channel> channels_;
  std::vector<Node*> coprocessors_;
  std::deque<TargetPort> node_ports_;
  std::unique_ptr<PackageRing> ring_;  ///< Null without links.
  std::unique_ptr<InitiatorPort> ring_port_;
  Pool<DriveCommand> commands_;
  ContentStore contents_;
  Account& bytes_;
  Bytes bytes_written_;
};

}  // namespace nearside
