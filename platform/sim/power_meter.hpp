#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "platform/core/units.hpp"

namespace nearside {

/// The parts of a system that would each be metered at the wall.
enum class Equipment : std::uint8_t { hosts, drives, buffers, network };

/// By Equipment.
inline constexpr std::array<const char*, 4> equipment_names{"hosts", "drives", "buffers",
                                                            "network"};

/// Follows the power of each kind of equipment, and of the whole, for their peaks and their course.
/// A power that is left in the instant in which it was reached is no peak.
class PowerMeter {
 public:
  /// A power in fixed point, so that no number of changes makes a sum drift.
  using Level = __int128_t;

  /// The average power in each of at most `most_intervals`. The last ends with the run.
  struct History {
    Duration interval;
    std::vector<Power> averages;
  };
  static constexpr std::size_t most_intervals = 200;

  static Level level_of(Power power) { return static_cast<Level>(power.value() * steps_in_a_watt); }

  void change(Equipment equipment, Level by, Instant now) {
    if (now != since_) advance_to(now);
    Gauge& part = parts_[static_cast<std::size_t>(equipment)];
    part.level += by;
    part.moment += static_cast<Integral>(by) * now.value();
  }

  /// From the start to `until`, which is no earlier than the last change.
  [[nodiscard]] Power peak(Instant until) const;
  [[nodiscard]] Power peak(Equipment equipment, Instant until) const;

  [[nodiscard]] History history(Equipment equipment, Instant until) const;

 private:
  static constexpr double steps_in_a_watt = 0x1p44;

  /// Of a level over picoseconds. It may wrap, which leaves the difference of two right.
  using Integral = __uint128_t;
  using Readings = std::array<Integral, equipment_names.size()>;

  struct Gauge {
    Level level = 0;
    Level highest = 0;    ///< Before `since_`.
    Integral moment = 0;  ///< The sum of each change times its time.

    [[nodiscard]] Integral integral_at(Instant time) const {
      return (static_cast<Integral>(level) * time.value()) - moment;
    }
  };

  void advance_to(Instant now);

  [[nodiscard]] PowerMeter at(Instant until) const;
  /// Reads the gauges at each interval's end before `now`. The run's length is not known in
  /// advance, so whenever there are too many intervals, they are joined in pairs.
  void pass_edges(Instant now);

  Instant since_;  ///< The last change.
  Duration interval_{1000};
  __uint128_t next_edge_ = interval_.value();
  std::vector<Readings> at_edges_;
  Level highest_of_whole_ = 0;
  std::array<Gauge, equipment_names.size()> parts_;
};

}  // namespace nearside
