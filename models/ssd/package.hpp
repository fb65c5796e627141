#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "models/compute/node.hpp"
#include "models/ssd/die_turns.hpp"
#include "models/ssd/flash_times.hpp"
#include "platform/core/transfer_timer.hpp"

namespace nearside {

/// A flash package: dies on one NAND bus and, optionally, a coprocessor with its page buffer.
/// A die senses, programs or erases without the bus. Without cache registers, it is also occupied
/// while its data crosses that.
class Package : public sc_core::sc_module {
 public:
  /// `id` is that of its coprocessor, if it has one.
  Package(const sc_core::sc_module_name& name, Simulation& simulation, const SsdSpec& spec,
          const ProcessorSpec* coprocessor, NodeId id, Resource& channel);

  /// Takes NandFields commands from the controller.
  TargetPort port;

  /// Null without a coprocessor.
  Node* coprocessor() { return coprocessor_.get(); }
  /// The controller reserves its pages before it sends a read.
  Resource* page_buffer() { return page_buffer_.get(); }
  EnergyMonitor& die_monitor(std::uint32_t die) { return *dies_[die]; }
  [[nodiscard]] std::uint64_t suspensions() const;

 private:
  /// After its command, a read is sense, then transfer; a program is transfer, then program.
  struct DieOperation {
    Package* package = nullptr;
    Request* request = nullptr;
    const NandFields* fields = nullptr;
    DieTurns::Claim claim;
    DieTurns* turns = nullptr;
    bool has_turn = false;
    Duration wire_time;  ///< Of what is yet to cross.
    Bytes wire_bytes;
    Callback after_wires;

    void claim_turn(Callback granted);
    void end_turn();
    void send_command();
    void loaded();
    void start();
    void sensed();
    void program();
    void finish();

    void use_wires(Duration time, Bytes size, Callback next);
    void claim_bus();
    void take_bus();
    void take_channel();
    void drive_wires();
    void send_some();
    void page_sent();
    void leave_wires() const;
    void release_wires(Bytes moved) const;
    [[gnu::always_inline]] void shift(UnitState from, UnitState to) const {
      if (has_turn) claim.die->shift(from, to, claim.units);
    }
  };

  void execute(Request& request);

  Agenda& agenda_;
  const SsdSpec& spec_;
  FlashTimes times_;
  TransferTimer timer_;
  std::uint32_t units_of_a_die_;
  Resource& channel_;
  Resource bus_;
  Cause& reading_;
  Cause& reading_in_part_;
  Cause& programming_;
  Cause& caching_;
  Cause& erasing_;
  std::vector<std::unique_ptr<EnergyMonitor>> dies_;
  std::unique_ptr<EnergyMonitor> control_;        ///< Null unless it does one thing at a time.
  std::vector<std::unique_ptr<DieTurns>> turns_;  ///< Then one, or else one for each die.
  std::unique_ptr<Resource> page_buffer_;
  std::unique_ptr<Node> coprocessor_;
  Pool<DieOperation> operations_;
};

}  // namespace nearside
