#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "models/ssd/die_queue.hpp"
#include "models/ssd/package.hpp"

namespace nearside {

/// The controller's back end. It schedules pieces on the dies and carries them between flash,
/// coprocessors, the controller's DRAM and the host.
///
/// A transfer reserves its buffer pages before it takes anything else, so a die or a link never
/// waits for a buffer. Pages of the transfer buffer are never leased to a program, so that buffer
/// always drains. Together these rule out deadlock.
class DataMover : public sc_core::sc_module {
 public:
  DataMover(const sc_core::sc_module_name& name, Simulation& simulation, const SsdSpec& spec);

  InitiatorPort dram_port;
  InitiatorPort host_dma_port;

  /// Binds the package with this index.
  void attach(std::uint32_t index, Package& package);

  void move(const Piece& piece);
  /// Erases a block of the die, in any number of its planes.
  void erase(const PageAddress& address, Callback done);

  /// By package.
  [[nodiscard]] const std::vector<std::uint64_t>& pages_programmed() const {
    return pages_programmed_;
  }

 private:
  /// One die's reads or its writes.
  struct Lane {
    DataMover* mover = nullptr;
    EnergyMonitor* die = nullptr;
    DieQueue queue;
    std::uint32_t free_turns = 0;  ///< How many more batches may be on their way to the die.
    bool dispatch_posted = false;

    void post_dispatch();
    void dispatch();
  };

  /// A batch of pieces on one route, through these stages in order.
  struct Transfer {
    DataMover* mover = nullptr;
    std::vector<Piece> pieces;
    Lane* lane = nullptr;
    Resource* buffer = nullptr;

    std::size_t dmas_left = 0;
    Callback after_dmas;

    void reserve();
    void fetch();
    void pass_through_dram();
    void deliver();
    void finish();

    void cross(Place place, tlm::tlm_command direction, Callback done);
    void cross_to_host(bool writes, Callback done);
    void end_turn();
    [[nodiscard]] const Route& route() const { return pieces.front().route; }
    [[nodiscard]] Bytes sum(Bytes Piece::* field) const;
    [[nodiscard]] Bytes size() const { return sum(&Piece::size); }
  };

  /// Carries the real data of one piece.
  struct Dma {
    Transfer* transfer = nullptr;
    Payload* payload = nullptr;
    HostBuffer* buffer = nullptr;

    void finish();
  };

  Transfer& new_transfer(Lane* lane, const Route& route);
  Resource* buffer_for(const Route& route);
  Lane& lane_for(const PageAddress& address, bool writes);

  Agenda& agenda_;
  const Geometry& geometry_;
  std::uint32_t read_turns_;
  Resource transfer_buffer_;
  Resource compute_buffer_;
  std::vector<Resource*> page_buffers_;
  std::deque<InitiatorPort> package_ports_;
  std::vector<Lane> lanes_;
  Pool<Transfer> transfers_;
  Pool<Dma> dmas_;
  PayloadPool nand_payloads_, memory_payloads_;

  std::vector<std::uint64_t> pages_programmed_;
};

}  // namespace nearside
