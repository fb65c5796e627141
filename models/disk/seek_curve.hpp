#pragma once

#include <cstdint>
#include <utility>

#include "models/disk/disk_spec.hpp"

namespace nearside::disk {

/// The time to bring a head over a track. The spec must outlive it.
class SeekCurve {
 public:
  SeekCurve(const SeekSpec& spec, std::uint32_t cylinders);

  /// The least and the greatest average seek of a rising curve with these ends.
  static std::pair<Duration, Duration> possible_averages(Duration shortest, Duration longest);

  /// For a read, on the same surface.
  [[nodiscard]] Duration seek_time(std::uint64_t distance) const;
  /// Of this distance or any longer. A measured curve need not rise at every step.
  [[nodiscard]] Duration least_from(std::uint64_t distance) const;
  /// With the head switch, which overlaps the seek, and a write's settling.
  [[nodiscard]] Duration positioning_time(std::uint64_t distance, bool switches_head,
                                          bool writes) const;

 private:
  [[nodiscard]] Duration interpolate(std::uint64_t distance) const;

  const SeekSpec& spec_;
  // Without a table, a seek of d cylinders takes base + root * sqrt(d - 1) + slope * (d - 1)
  // seconds: the arm accelerates over short distances and coasts over long ones.
  double base_ = 0;
  double root_ = 0;
  double slope_ = 0;
  Duration deepest_dip_;  ///< Of a table, below what comes before.
};

}  // namespace nearside::disk
