#pragma once

#include <cstdint>

#include "models/ssd/ssd_spec.hpp"
#include "platform/sim/agenda.hpp"
#include "platform/sim/class_queue.hpp"
#include "platform/sim/energy_monitor.hpp"

namespace nearside {

/// Whose turn it is on a die, or on all the dies of a package that does one thing at a time.
/// Operations go in order of arrival or by their class, except that reads may go first, and may
/// suspend a program or an erase. A suspended one is the first of the others to go on. Reads of
/// independent planes take only their own, and pass those that wait for other planes.
class DieTurns {
 public:
  /// A bit for each unit of the die's monitor: each independent plane, or else one for all.
  using Planes = std::uint16_t;

  struct Claim {
    EnergyMonitor* die = nullptr;
    Planes planes = 1;
    std::uint8_t units = 1;  ///< How many those are.
    bool reads = false;
    Callback granted;  ///< They are then held.
    Origin origin;
  };

  /// `whole`, if given, is busy whenever it is anyone's turn.
  DieTurns(Agenda& agenda, const SsdSpec& spec, EnergyMonitor* whole);

  /// Returns whether it has its turn at once. If not, it is `granted` later. It must last
  /// until it is released.
  [[nodiscard]] bool claim(const Claim& claim);
  /// Ends its turn.
  void release(const Claim& claim);

  /// Has a claim that holds all planes program or erase. With `time_to_suspend`, reads may
  /// interrupt.
  void alter(const Claim& claim, UnitState activity, Cause& cause, Duration time,
             const std::optional<Duration>& time_to_suspend, Callback done);

  [[nodiscard]] std::uint64_t suspensions() const { return suspensions_; }

 private:
  struct Alteration {
    enum class State : std::uint8_t { none, running, stopping, suspended };

    State state = State::none;
    const Claim* claim = nullptr;
    UnitState activity = UnitState::idle;
    Cause* cause = nullptr;
    std::optional<Duration> time_to_suspend;
    Callback done;
    Instant end;    ///< While it runs.
    Duration left;  ///< While it does not.
  };

  void pass_on();
  /// Returns whether any of them could have its planes.
  bool grant_one_of(ClassQueue<const Claim*>& waiting);
  void take(const Claim& claim, UnitState state);
  void give_up(const Claim& claim, UnitState state);
  void suspend_if_wanted();
  void suspended();
  void resume();
  void check_end();

  Agenda& agenda_;
  const PrioritySpec& spec_;
  EnergyMonitor* whole_;
  Planes taken_ = 0;
  ClassQueue<const Claim*> in_order_;
  ClassQueue<const Claim*> urgent_;
  std::uint32_t overtakes_ = 0;  ///< Since a program or an erase last ended.
  Alteration alteration_;
  bool check_due_ = false;
  std::uint64_t suspensions_ = 0;
};

}  // namespace nearside
