#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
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

  [[gnu::always_inline]] void change(Equipment equipment, Level by, Instant now) {
    if (now > quiet_until_) catch_up(now);
    Gauge& part = parts_[static_cast<std::size_t>(equipment)];
    part.moment += static_cast<Integral>(by) * now.value();
    part.peak.headroom -= by;
    whole_.headroom -= by;
    if ((part.peak.headroom | whole_.headroom) < 0) quiet_until_ = now;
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

  struct Peak {
    Level highest = 0;   ///< At the end of an instant.
    Level headroom = 0;  ///< From the present level up to that.

    [[nodiscard]] Level level() const { return highest - headroom; }
    void note() {
      if (headroom < 0) highest -= std::exchange(headroom, 0);
    }
    [[nodiscard]] Power power() const {
      return Power(static_cast<double>(highest) / steps_in_a_watt);
    }
  };

  struct Gauge {
    Peak peak;
    Integral moment = 0;  ///< The sum of each change times its time.

    [[nodiscard]] Integral integral_at(Instant time) const {
      return (static_cast<Integral>(peak.level()) * time.value()) - moment;
    }
  };

  [[gnu::noinline]] void catch_up(Instant now);
  [[nodiscard]] PowerMeter at(Instant until) const;
  /// Reads the gauges at each interval's end before `now`. The run's length is not known in
  /// advance, so whenever there are too many intervals, they are joined in pairs.
  void pass_edges(Instant now);

  Duration interval_{1000};
  Instant next_edge_ = interval_;
  /// That edge or, if a peak has been passed, the instant in which it was.
  Instant quiet_until_ = next_edge_;
  std::vector<Readings> at_edges_;
  Peak whole_;
  std::array<Gauge, equipment_names.size()> parts_;
};

}  // namespace nearside
