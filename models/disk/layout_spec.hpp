#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "platform/core/parameters.hpp"

namespace nearside::disk {

/// A value for each zone from the outermost in, one for all zones, or none for "auto".
using ZoneValues = std::vector<std::uint64_t>;

inline std::uint64_t value_in_zone(const ZoneValues& values, std::size_t zone,
                                   std::uint64_t automatic = 0) {
  if (values.empty()) return automatic;
  return values[values.size() == 1 ? 0 : zone];
}

struct ZonesSpec {
  ZoneValues sectors_per_track;  ///< Its length is the number of zones.
  ZoneValues first_cylinder;
  ZoneValues last_cylinder;
  ZoneValues track_skew;
  ZoneValues cylinder_skew;
  ZoneValues offset;
  ZoneValues reserved;
  ZoneValues spares;

  void declare(Parameters& keys);
};

/// What has spares of its own.
enum class SpareRegion : std::uint8_t { track, cylinders, zone };
/// What spares and defects are counted in.
enum class SpareUnit : std::uint8_t { sector, track };

struct SparingSpec {
  SpareRegion region = SpareRegion::zone;
  std::uint32_t cylinders = 1;
  SpareUnit unit = SpareUnit::sector;
  bool at_front = false;
  bool absorbs_slips = true;
  std::vector<std::uint64_t> slipped;
  std::vector<std::uint64_t> remapped;

  void declare(Parameters& keys);
};

/// Throws for a combination of values, given the keys that are involved, the likeliest first.
using Refusal = std::function<void(const std::vector<std::string>& keys, const std::string& cause)>;

/// Where the sectors of a disk lie.
struct LayoutSpec {
  Bytes sector_size;
  std::optional<Bytes> capacity;
  std::uint32_t cylinders = 0;
  std::uint32_t heads = 0;
  bool serpentine = false;
  ZonesSpec zones;
  SparingSpec sparing;

  void declare(Parameters& keys);
  void check(const Refusal& refuse) const;

  [[nodiscard]] std::size_t zone_count() const { return zones.sectors_per_track.size(); }
  [[nodiscard]] std::uint64_t first_cylinder(std::size_t zone) const;
  /// One past its last.
  [[nodiscard]] std::uint64_t end_cylinder(std::size_t zone) const;
  [[nodiscard]] std::uint64_t tracks(std::size_t zone) const {
    return (end_cylinder(zone) - first_cylinder(zone)) * heads;
  }
  /// The sectors in one spare or defect.
  [[nodiscard]] std::uint64_t unit_sectors(std::size_t zone) const {
    return sparing.unit == SpareUnit::track ? zones.sectors_per_track[zone] : 1;
  }
  /// The sectors of a region, its spares among them.
  [[nodiscard]] std::uint64_t region_sectors(std::size_t zone) const;
  [[nodiscard]] std::uint64_t spare_sectors(std::size_t zone) const {
    return value_in_zone(zones.spares, zone) * unit_sectors(zone);
  }
};

}  // namespace nearside::disk
