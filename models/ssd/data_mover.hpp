#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "models/ssd/die_queue.hpp"
#include "models/ssd/drive_power.hpp"
#include "models/ssd/package.hpp"

namespace nearside {

/// The controller's back end. It schedules pieces on the dies and carries them between flash,
/// coprocessors, the controller's DRAM and the host.
///
/// A transfer reserves its buffer pages before it takes anything else, so a die or a link never
/// waits for a buffer. Pages of the transfer buffer are never leased to a program, so that buffer
/// always drains. Together these rule out deadlock. Arbitration changes only the order in which
/// transfers get each of them.
class DataMover : public sc_core::sc_module {
 public:
  DataMover(const sc_core::sc_module_name& name, Simulation& simulation, const SsdSpec& spec,
            DrivePower& power);

  InitiatorPort dram_port;
  InitiatorPort host_dma_port;

  /// Binds the package with this index.
  void attach(std::uint32_t index, Package& package);

  /// For the caller to give its route, and to `send`. Any more that it needs is for flash.
  [[gnu::always_inline]] Piece& new_piece(PieceOwner& owner, Bytes size) {
    Piece& piece = pieces_.take();
    piece.owner = &owner;
    piece.size = size;
    piece.address = {};
    piece.on_bus = {};
    piece.is_slc = false;
    return piece;
  }
  void send(Piece& piece);
  /// Both at once. The copy makes it slower.
  void move(const Piece& piece) { send(pieces_.take() = piece); }
  /// Erases a block of the die, in any number of its planes.
  void erase(const PageAddress& address, Callback done);

  /// The pages that the die is programming, or has waiting.
  [[nodiscard]] std::uint32_t programs_to_do(const PageAddress& address) const {
    return lanes_[first_lane_of(address) + 1].pieces;
  }
  /// By package.
  [[nodiscard]] const std::vector<std::uint64_t>& pages_programmed() const {
    return pages_programmed_;
  }

 private:
  /// One die's reads, its writes, or the reads of one of its planes that works by itself.
  struct Lane {
    DataMover* mover = nullptr;
    EnergyMonitor* die = nullptr;
    DieQueue queue;
    std::uint32_t free_turns = 0;  ///< How many more batches may be on their way to the die.
    std::uint32_t pieces = 0;      ///< In the queue, and in those batches.
    bool dispatch_posted = false;
    bool is_of_a_plane = false;
    bool takes_any_row = false;

    void post_dispatch();
    void dispatch();
  };

  /// A batch of pieces on one route, through these stages in order.
  struct Transfer {
    DataMover* mover = nullptr;
    std::vector<Piece*> pieces;
    Bytes size;
    Bytes on_bus;
    bool has_real_data = false;
    Lane* lane = nullptr;
    Resource* buffer = nullptr;

    std::size_t dmas_left = 0;
    Callback after_dmas;

    void reserve();
    void fetch();
    void pass_through_dram();
    void deliver();
    void finish();

    void cross(const Place& place, tlm::tlm_command direction, Callback done);
    void cross_to_package(const Place& place, tlm::tlm_command direction, Callback done);
    void cross_to_host(const Place& place, tlm::tlm_command direction, Callback done);
    void carry_real_data(tlm::tlm_command direction, std::uint64_t window, Callback done);
    void end_turn();
    [[nodiscard]] const Route& route() const { return pieces.front()->route; }
  };

  /// Carries the real data of one piece.
  struct Dma {
    Transfer* transfer = nullptr;
    Payload* payload = nullptr;
    HostBuffer* buffer = nullptr;

    void finish();
  };

  Lane& lane_for(const Piece& piece);
  Transfer& new_transfer(Lane* lane, const Route& route);
  Resource* buffer_for(const Route& route);
  [[nodiscard]] std::size_t first_lane_of(const PageAddress& address) const {
    return ((std::size_t{address.package} * geometry_.dies) + address.die) * lanes_of_a_die_;
  }

  Agenda& agenda_;
  const SsdSpec& spec_;
  const Geometry& geometry_;
  DrivePower& power_;
  std::uint32_t kinds_of_lane_;
  std::uint32_t lanes_of_a_class_;  ///< Two of each kind, if there are several tenants.
  std::uint32_t lanes_of_a_die_;
  Sharers sharers_;
  Resource transfer_buffer_;
  Resource compute_buffer_;
  std::vector<Resource*> page_buffers_;
  std::vector<std::unique_ptr<InitiatorPort>> package_ports_;
  std::vector<Lane> lanes_;
  Pool<Piece> pieces_;
  Pool<Transfer> transfers_;
  Pool<Dma> dmas_;
  PayloadPoolWith<NandFields> nand_payloads_;
  PayloadPool memory_payloads_;

  std::vector<std::uint64_t> pages_programmed_;
};

}  // namespace nearside
