#pragma once

#include <cstdint>

#include "models/disk/layout.hpp"
#include "models/disk/seek_curve.hpp"
#include "models/disk/spindle.hpp"

namespace nearside::disk {

/// Sectors that are still to be read from the medium, or written to it.
struct MediaAccess {
  Sectors sectors;
  Place place;  ///< Of the first.
  bool writes = false;
  bool any_order = false;    ///< Zero-latency access.
  bool reads_first = false;  ///< A write of part of a sector, which takes a turn more.
  /// A write's last sector is in the drive at `data_due`, and each before it `data_pace` sooner.
  Instant data_due;
  Duration data_pace;
  Instant not_before;
};

/// The part of an access that one track serves without a gap: position, wait, transfer.
struct Pass {
  Sectors sectors;
  Place place;
  Instant positioned;
  Instant transfer_start;
  Instant end;
  /// How many of the first sectors are transferred last: all, unless the head lands among them.
  std::uint64_t last_in_order = 0;
};

/// Knows where the heads are over the spinning platters, and works out the times of a pass from
/// there. It takes no time itself. The spec must outlive it.
class PassPlanner {
 public:
  explicit PassPlanner(const DiskSpec& spec);

  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] const Spindle& spindle() const { return spindle_; }

  /// The next pass of an access, if the heads set off at `now`.
  [[nodiscard]] Pass plan(const MediaAccess& access, Instant now) const;
  void move_to(const Place& place);

  [[nodiscard]] std::uint32_t cylinder() const { return cylinder_; }
  [[nodiscard]] Duration least_seek_from(std::uint64_t distance) const {
    return curve_.least_from(distance);
  }
  [[nodiscard]] std::uint32_t distance_to(const Place& place) const {
    return place.cylinder > cylinder_ ? place.cylinder - cylinder_ : cylinder_ - place.cylinder;
  }

 private:
  Layout layout_;
  SeekCurve curve_;
  Spindle spindle_;
  std::uint32_t cylinder_ = 0;
  std::uint32_t head_ = 0;
};

}  // namespace nearside::disk
