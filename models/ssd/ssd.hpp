#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "models/ssd/channel.hpp"
#include "models/ssd/ftl_sets.hpp"
#include "models/ssd/host_queues.hpp"
#include "models/ssd/inner_link.hpp"
#include "models/ssd/package_ring.hpp"
#include "models/volume/content_store.hpp"

namespace nearside {

/// An SSD whose controller, and optionally whose packages, can compute. It takes the storage
/// requests and messages of the host and of its own nodes, and cuts them into pieces to be moved.
///
/// The data of all other nodes begins and ends in the host's memory, or in that of a peer. A node
/// of its own whose port is left unbound reaches just this drive.
class Ssd : public sc_core::sc_module {
 public:
  Ssd(const sc_core::sc_module_name& name, Simulation& simulation, const SsdSpec& spec,
      const NodeSpec& controller, const ProcessorSpec* coprocessor = nullptr);

  /// Takes plain reads and writes, BlockFields and MessageFields.
  TargetPort host_port;
  /// Reads and writes the host's memory; see BlockFields::host_address. If it is left unbound, the
  /// way between the drive and its host takes no time.
  InitiatorSocket& dma_socket() { return dma_port().public_socket(); }
  InitiatorPort& dma_port() { return mover_.host_dma_port; }
  /// A new socket that takes the same as `host_port`.
  TargetSocket& add_socket();

  /// In an array, the coprocessor of each next package has a number that is `stride` higher.
  void number_nodes(NodeId controller, NodeId first_coprocessor, std::uint32_t stride);
  /// For a drive on a network: the data of other nodes begins and ends in the controller's DRAM.
  void serve_from_dram() { serves_from_dram_ = true; }

  /// That of the dies which hold a tenant's data.
  Ftl& ftl_of(std::uint16_t tenant) { return ftls_.of(tenant); }
  [[nodiscard]] const SsdSpec& spec_of(std::uint16_t tenant) const { return ftls_.spec_of(tenant); }

  Node& controller() { return controller_; }
  /// By package index. Empty if the packages have none.
  [[nodiscard]] const std::vector<Node*>& coprocessors() const { return coprocessors_; }
  [[nodiscard]] Bytes capacity() const { return capacity_; }
  [[nodiscard]] FlashCounts counts() const;

 private:
  /// A request that is being carried out.
  struct Command final : PieceOwner {
    Ssd* ssd = nullptr;
    Callback done;
    Lease* lease = nullptr;
    Bytes undelivered;
    Bytes unsent;  ///< Of a message, which is let in a few pieces at a time.

    /// A request that names its place in the host's memory, and its data on the way. Otherwise
    /// null.
    Payload* with_dma = nullptr;
    std::vector<unsigned char> staged;
    HostBuffer host;
    std::uint64_t address = 0;

    void stage(Payload& payload, std::uint64_t on_drive, std::uint64_t host_address);
    void end_dma();
    void send_piece(const Route& route);
    void delivered(const Piece& piece, Resource* buffer) override;
    void end();
  };

  void before_end_of_elaboration() override;
  void count(Ledger& ledger);
  void add_channels(const ProcessorSpec* coprocessor);
  [[nodiscard]] std::uint32_t package_of(NodeId coprocessor) const {
    return coprocessor.index / stride_;
  }
  [[nodiscard]] bool holds(NodeId node) const;
  [[nodiscard]] Place place_of(NodeId node, Window window) const;
  void accept(Request& request);
  void accept_message(Request& request, const MessageFields& fields);
  void execute(Payload& payload, const BlockFields& fields, Callback done);
  void move_pages(Ftl& ftl, Payload& payload, const BlockRequest& request,
                  const BlockFields& fields, Callback done);
  void set_busy(bool is_busy);
  Command& open_command(Bytes size, Lease* lease, Callback done);

  Simulation& simulation_;
  SsdSpec spec_;
  Divisor by_page_{spec_.geometry.page_size.value()};
  Divisor stride_;
  bool serves_from_dram_ = false;
  bool has_host_memory_ = true;
  Bytes capacity_;
  Bytes zone_size_;
  Node controller_;
  DrivePower power_;
  DataMover mover_;
  FtlSets ftls_;
  HostQueues queues_;
  std::unique_ptr<InnerLink> inner_link_;  ///< Null if the controller is part of the SSD.

  std::deque<Channel> channels_;
  std::vector<Node*> coprocessors_;
  AddedPorts<TargetPort> added_ports_;
  std::unique_ptr<PackageRing> ring_;  ///< Null without links.
  std::unique_ptr<InitiatorPort> ring_port_;
  Pool<Command> commands_;
  std::uint64_t commands_open_ = 0;
  ContentStore contents_;
  Account& bytes_;
  FlashCounts skipped_;  ///< By a fast-forward.
};

}  // namespace nearside
