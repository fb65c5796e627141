#pragma once

#include <cstdint>

#include "platform/core/units.hpp"

namespace nearside::disk {

/// The platters' rotation, with angle 0 under the heads at time 0. Angles are in sectors of a
/// track that has `track` of them, and may exceed a turn. Sector boundaries are whole picoseconds,
/// so a transfer that starts where another ended waits for nothing.
class Spindle {
 public:
  explicit Spindle(Duration revolution) : revolution_(revolution.value()) {}

  [[nodiscard]] Duration revolution() const { return Duration(revolution_); }

  /// The time to turn from one angle to a later one.
  [[nodiscard]] Duration turn(std::uint64_t from, std::uint64_t to, std::uint64_t track) const {
    return Duration(time_of(to, track) - time_of(from, track));
  }

  /// When the angle is next under the heads, which may be `now`.
  [[nodiscard]] Instant next_pass(std::uint64_t angle, std::uint64_t track, Instant now) const {
    const std::uint64_t phase = now.value() % revolution_;
    return now + Duration((time_of(angle, track) + revolution_ - phase) % revolution_);
  }

  /// How many sectors from `angle` on have passed whole after `time`, which is at most a turn.
  [[nodiscard]] std::uint64_t sectors_passed(std::uint64_t angle, std::uint64_t track,
                                             Duration time) const {
    return (((time_of(angle, track) + time.value() + 1) * track - 1) / revolution_) - angle;
  }

 private:
  [[nodiscard]] std::uint64_t time_of(std::uint64_t angle, std::uint64_t track) const {
    return revolution_ * angle / track;
  }

  std::uint64_t revolution_;
};

}  // namespace nearside::disk
