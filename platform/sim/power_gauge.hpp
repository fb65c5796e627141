#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "platform/core/units.hpp"

namespace nearside {

/// Integrates one power over time.
class PowerGauge {
 public:
  /// A power in fixed point, so that no number of changes makes a sum drift.
  using Level = std::int64_t;
  /// Of a level over picoseconds. It may wrap, which leaves the difference of two right.
  using Integral = __uint128_t;

  /// A Level holds this to a tenth of a nanowatt.
  static constexpr Power most{1e9};

  static Level level_of(Power power) { return std::llround(power.value() * steps_in_a_watt); }
  static Power average(Integral energy, Duration span) {
    return Power(static_cast<double>(energy) / steps_in_a_watt / static_cast<double>(span.value()));
  }

  [[gnu::always_inline]] void change(Level by, Instant now) {
    level_ += by;
    moment_ += static_cast<Integral>(__int128_t{by} * static_cast<std::int64_t>(now.value()));
  }
  /// Makes it the sum of the two.
  void add(const PowerGauge& other) {
    level_ += other.level_;
    moment_ += other.moment_;
  }

  /// Of the present level.
  [[nodiscard]] Integral integral_over(Duration time) const {
    return Integral{static_cast<std::uint64_t>(level_)} * time.value();
  }
  /// From the start to a time that is no earlier than the last change.
  [[nodiscard]] Integral integral_at(Instant time) const { return integral_over(time) - moment_; }

 private:
  static constexpr double steps_in_a_watt = 0x1p33;

  Integral moment_ = 0;  ///< The sum of each change times its time.
  Level level_ = 0;
};

/// Keeps the highest average of a gauge over a sliding window. That moves in strides, so that most
/// changes of power need not concern it.
class PeakWindow {
 public:
  /// A supply's capacitors bridge a shorter burst.
  static constexpr Duration length{1'000'000'000};

  [[nodiscard]] Instant next_stop() const { return next_stop_; }
  /// Takes in every stride that ends before `now`. It is due before any change after `next_stop`.
  void slide(const PowerGauge& gauge, Instant now);
  /// Up to a time that is no earlier than the last change. Before a whole window has passed, it is
  /// the average so far.
  [[nodiscard]] Power peak(const PowerGauge& gauge, Instant until) const;

 private:
  static constexpr std::uint64_t strides_in_window = 10;
  static constexpr Duration stride{length.value() / strides_in_window};

  /// An Integral without its lowest bits, which is quicker to work with.
  using Coarse = std::uint64_t;
  static constexpr unsigned dropped_bits = 29;

  /// Strides in a row that each have the same energy, so that a long wait is one entry.
  struct Spell {
    Coarse energy = 0;
    std::uint64_t strides = 0;
  };

  void take_in(Spell spell);

  Instant next_stop_ = stride;
  PowerGauge::Integral at_last_stop_ = 0;
  Coarse in_window_ = 0;
  Coarse highest_ = 0;
  /// A ring of what the window holds. Its size is a power of two, for the sake of the division.
  std::array<Spell, 16> spells_{{{0, strides_in_window}}};
  std::uint32_t oldest_ = 0;
  std::uint32_t newest_ = 0;
};

}  // namespace nearside
