#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "platform/sim/ledger.hpp"
#include "platform/sim/power_gauge.hpp"

namespace nearside {

/// The parts of a system that would each be metered at the wall.
enum class Equipment : std::uint8_t { hosts, drives, buffers, network, nodes };

/// By Equipment.
inline constexpr std::array<const char*, 5> equipment_names{"hosts", "drives", "buffers", "network",
                                                            "nodes"};

/// Follows the power of each kind of equipment, and of the whole, for their peaks and their course.
/// It is given the agenda's times. A fast-forward's skips show in the course, but not to the
/// windows, which would join a skip's average to a sample's burst.
class PowerMeter {
 public:
  using Level = PowerGauge::Level;

  /// The average power in each of at most `most_intervals`. The last ends with the run.
  struct History {
    Duration interval;
    std::vector<Power> averages;
  };
  static constexpr std::size_t most_intervals = 200;

  static Level level_of(Power power) { return PowerGauge::level_of(power); }

  /// One kind of equipment. Its gauge may be changed up to `due`, and later after `catch_up`.
  struct Circuit {
    PowerGauge gauge;
    Instant due;
    PeakWindow window;
  };
  Circuit& circuit(Equipment equipment) { return parts_[static_cast<std::size_t>(equipment)]; }
  void catch_up(Circuit& circuit, Instant now);
  void change(Equipment equipment, Level by, Instant now) {
    catch_up(circuit(equipment), now);
    circuit(equipment).gauge.change(by, now);
  }
  /// Counts a component that can draw this much. Throws InputError if a gauge could overflow.
  void rate(Power most);

  /// The highest average over a PeakWindow, or over an interval of the history if those are
  /// longer. From the start to `until`, which is no earlier than the last change.
  [[nodiscard]] Power peak(Instant until) const;
  [[nodiscard]] Power peak(Equipment equipment, Instant until) const;

  [[nodiscard]] History history(Equipment equipment, Instant until) const;
  [[nodiscard]] Energy energy(Instant until) const;

  /// A skip draws its sample's average throughout.
  void count(Ledger& ledger, Instant now);

 private:
  using Readings = std::array<PowerGauge::Integral, equipment_names.size()>;

  /// Reads the gauges at each interval's end before `now`. The run's length is not known in
  /// advance, so whenever there are too many intervals, they are joined in pairs.
  [[gnu::noinline]] void pass_edges(Instant now);
  void add_edge(const Readings& readings);
  [[nodiscard]] PowerGauge whole() const;
  [[nodiscard]] Readings readings_at(Instant time) const;

  Duration skipped_;
  Readings in_skips_{};
  Duration interval_{1000};
  Instant next_edge_ = interval_;  ///< In the agenda's time.
  std::vector<Readings> at_edges_;
  std::array<Circuit, equipment_names.size()> parts_;
  PeakWindow window_;  ///< Of the whole.
  Power rating_;
};

}  // namespace nearside
