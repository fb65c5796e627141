#pragma once

#include <cstdint>

#include "models/ssd/ssd_spec.hpp"
#include "platform/sim/agenda.hpp"
#include "platform/sim/energy_monitor.hpp"

namespace nearside {

/// Whose turn it is on a die, or on all the dies of a package that does one thing at a time.
/// Operations go in order of arrival, except that reads may go first, and may suspend a program or
/// an erase. A suspended one is the first of the others to go on.
class DieTurns {
 public:
  struct Claim {
    EnergyMonitor* die = nullptr;
    bool reads = false;
    Callback granted;  ///< The die is then held.
  };

  /// `whole`, if given, is busy whenever it is anyone's turn.
  DieTurns(Agenda& agenda, const PrioritySpec& spec, EnergyMonitor* whole)
      : agenda_(agenda), spec_(spec), whole_(whole) {}

  void claim(const Claim& claim);
  /// Ends the present turn.
  void release();

  /// Has the die whose turn it is program or erase. With `time_to_suspend`, reads may interrupt.
  void alter(UnitState activity, Cause& cause, Duration time,
             std::optional<Duration> time_to_suspend, Callback done);

  [[nodiscard]] std::uint64_t suspensions() const { return suspensions_; }

 private:
  struct Alteration {
    enum class State : std::uint8_t { none, running, stopping, suspended };

    State state = State::none;
    EnergyMonitor* die = nullptr;
    UnitState activity = UnitState::idle;
    Cause* cause = nullptr;
    std::optional<Duration> time_to_suspend;
    Callback done;
    Instant end;    ///< While it runs.
    Duration left;  ///< While it does not.
  };

  void pass_on();
  void take(EnergyMonitor& die, UnitState state);
  void suspend_if_wanted();
  void suspended();
  void resume();
  void check_end();

  Agenda& agenda_;
  const PrioritySpec& spec_;
  EnergyMonitor* whole_;
  EnergyMonitor* holder_ = nullptr;
  Fifo<Claim> in_order_;
  Fifo<Claim> urgent_;
  std::uint32_t overtakes_ = 0;  ///< Since a program or an erase last ended.
  Alteration alteration_;
  bool check_due_ = false;
  std::uint64_t suspensions_ = 0;
};

}  // namespace nearside
