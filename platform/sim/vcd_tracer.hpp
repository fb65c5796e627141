#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "platform/sim/energy_monitor.hpp"
#include "platform/sim/tracer.hpp"
#include "platform/sim/vcd_selection.hpp"
#include "platform/sim/vcd_writer.hpp"

namespace nearside {

/// Writes each component's state, queue, power and energy when they change, with the system's
/// totals. Only the last values of an instant are written, so the trace has no glitches.
class VcdTracer : public Tracer {
 public:
  VcdTracer(OutputFile& file, const std::vector<const EnergyMonitor*>& monitors,
            const std::vector<std::string>& phases, VcdSelection selection);

  void will_change(const EnergyMonitor& monitor, Instant now) override;
  void request_completed(const RequestRecord& request) override;
  void phase_changed(std::size_t phase, bool running, Instant now) override;
  void run_ended(Instant end) override;

 private:
  using Signal = VcdWriter::Signal;

  struct ComponentSignals {
    Signal state, in_use, queue_depth, power, energy;
  };
  struct Watched {
    const EnergyMonitor* monitor = nullptr;
    std::optional<ComponentSignals> signals;  ///< Without them it still counts in the totals.
    Power power;                              ///< Its share of `total_power_`.
    bool changed = false;
  };
  struct PhaseSignal {
    Signal signal;
    bool running = false;
  };

  void declare_scope(const std::string& prefix, const std::vector<Watched*>& members);
  void declare_component(Watched& watched);

  void advance_to(Instant now);
  void close_instant();
  void write_everything(Instant time);
  void write_component(const Watched& watched, Instant time);
  void write_totals(Instant time);

  VcdWriter writer_;
  VcdSelection selection_;
  std::vector<Watched> watched_;
  std::vector<Watched*> changed_;
  std::vector<PhaseSignal> phases_;
  Signal total_power_signal_{}, total_energy_signal_{}, latency_signal_{};

  Instant instant_;  ///< The one whose changes are being collected.
  Power total_power_;
  Energy total_energy_;  ///< At `instant_`.
  Duration latency_;
  bool window_opened_ = false;
  bool window_closed_ = false;
};

}  // namespace nearside
