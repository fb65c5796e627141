#include "models/disk/layout_spec.hpp"

#include <fmt/format.h>

#include <utility>

namespace nearside::disk {
namespace {

void check_zone_lists(const LayoutSpec& spec, const Refusal& refuse) {
  const ZonesSpec& zones = spec.zones;
  if (spec.zone_count() == 0) {
    refuse({"zones.sectors_per_track"},
           "zones.sectors_per_track needs a value for at least one zone");
  }
  const auto check_length = [&](const std::string& key, const ZoneValues& values, bool shared) {
    if (values.empty() || values.size() == spec.zone_count() || (shared && values.size() == 1)) {
      return;
    }
    refuse({key, "zones.sectors_per_track"},
           fmt::format("{} lists {} zones and zones.sectors_per_track lists {}", key, values.size(),
                       spec.zone_count()));
  };
  check_length("zones.first_cylinder", zones.first_cylinder, false);
  check_length("zones.last_cylinder", zones.last_cylinder, false);
  check_length("zones.track_skew", zones.track_skew, true);
  check_length("zones.cylinder_skew", zones.cylinder_skew, true);
  check_length("zones.offset", zones.offset, true);
  check_length("zones.reserved", zones.reserved, true);
  check_length("zones.spares", zones.spares, true);
}

void check_zone(const LayoutSpec& spec, std::size_t zone, const Refusal& refuse) {
  const std::vector<std::string> bounds{"zones.first_cylinder", "zones.last_cylinder", "cylinders",
                                        "zones.sectors_per_track"};
  const std::uint64_t first = spec.first_cylinder(zone);
  const std::uint64_t end = spec.end_cylinder(zone);
  if (first >= spec.cylinders || end > spec.cylinders) {
    refuse(bounds,
           fmt::format("zone {} goes beyond the disk's {} cylinders", zone, spec.cylinders));
  }
  if (end <= first) refuse(bounds, fmt::format("zone {} has no cylinders", zone));
  if (zone > 0 && first < spec.end_cylinder(zone - 1)) {
    refuse(bounds, fmt::format("zone {} starts at cylinder {}, before zone {} has ended", zone,
                               first, zone - 1));
  }
  if (spec.spare_sectors(zone) >= spec.region_sectors(zone)) {
    refuse({"zones.spares", "sparing.region", "sparing.unit", "zones.sectors_per_track"},
           fmt::format("zone {} has {} spare sectors in every {}, which leaves none for data", zone,
                       spec.spare_sectors(zone), spec.region_sectors(zone)));
  }
}

void check_defects(const LayoutSpec& spec, const Refusal& refuse) {
  if (spec.sparing.remapped.size() % 2 != 0) {
    refuse({"sparing.remapped"}, "remapped defects come in pairs: a place, then its replacement");
  }
  std::uint64_t places = 0;
  for (std::size_t zone = 0; zone < spec.zone_count(); ++zone) {
    places += spec.tracks(zone) * spec.zones.sectors_per_track[zone] / spec.unit_sectors(zone);
  }
  for (const auto& [key, list] : {std::pair{"sparing.slipped", &spec.sparing.slipped},
                                  {"sparing.remapped", &spec.sparing.remapped}}) {
    for (const std::uint64_t place : *list) {
      if (place < places) continue;
      refuse({key, "sparing.unit", "heads", "cylinders"},
             fmt::format("there is a defect at {}, but the zones hold only {} {}", place, places,
                         spec.sparing.unit == SpareUnit::track ? "tracks" : "sectors"));
    }
  }
}

}  // namespace

void ZonesSpec::declare(Parameters& keys) {
  constexpr Range cylinder{"0", "1e7"};
  constexpr Range angle{"0", "1e6"};
  constexpr Range amount{"0", "1e12"};
  keys.add("sectors_per_track", sectors_per_track, {"1", "100000"},
           "Sectors on a track of each zone, from the outermost in. Other lists of zones have as "
           "many values, or one for all");
  keys.add("first_cylinder", first_cylinder, cylinder,
           "Where each zone starts; auto makes them equally wide");
  keys.add("last_cylinder", last_cylinder, cylinder,
           "Where each zone ends; auto is just before the next");
  keys.add("track_skew", track_skew, angle,
           "Sectors by which a track starts later than the one before it; auto just covers a head "
           "switch");
  keys.add("cylinder_skew", cylinder_skew, angle,
           "The same, in its place, for a cylinder's first track; auto just covers the seek");
  keys.add("offset", offset, angle, "Sectors by which a zone's first track is turned");
  keys.add("reserved", reserved, amount, "Sectors at the start of a zone that hold no user data");
  keys.add("spares", spares, amount, "Spare sectors or tracks in each region of a zone");
}

void SparingSpec::declare(Parameters& keys) {
  constexpr Range place{"0", "9e15"};
  keys.add_choice("region", region, {"track", "cylinders", "zone"}, "What has spares of its own");
  keys.add("cylinders", cylinders, {"1", "1e7"}, "Cylinders in a region of cylinders");
  keys.add_choice("unit", unit, {"sector", "track"}, "What spares and defects are counted in");
  keys.add("at_front", at_front, "Whether a region's spares come before its data");
  keys.add("absorbs_slips", absorbs_slips,
           "Whether a slip uses a spare of its region; if not, it moves all later data along");
  keys.add("slipped", slipped, place,
           "Defects that the data skips, numbered from 0 through all tracks of all zones");
  keys.add("remapped", remapped, place,
           "Pairs of a defect and the spare that replaces it, numbered in the same way");
}

void LayoutSpec::declare(Parameters& keys) {
  keys.add("sector_size", sector_size, {"128B", "64KiB"},
           "Bytes in a physical sector; writing part of one reads it first");
  keys.add("capacity", capacity, {"128B", "4e18B"},
           "Bytes that the host can address; auto is all that the zones hold");
  keys.add("cylinders", cylinders, {"1", "1e7"}, "Cylinders");
  keys.add("heads", heads, {"1", "128"}, "Surfaces that hold data");
  keys.add("serpentine", serpentine,
           "Whether every other cylinder takes its surfaces in reverse order");
  keys.group("zones", zones);
  keys.group("sparing", sparing);
}

void LayoutSpec::check(const Refusal& refuse) const {
  check_zone_lists(*this, refuse);
  for (std::size_t zone = 0; zone < zone_count(); ++zone) check_zone(*this, zone, refuse);
  check_defects(*this, refuse);
}

std::uint64_t LayoutSpec::first_cylinder(std::size_t zone) const {
  return value_in_zone(zones.first_cylinder, zone, cylinders * zone / zone_count());
}

std::uint64_t LayoutSpec::end_cylinder(std::size_t zone) const {
  if (!zones.last_cylinder.empty()) return zones.last_cylinder[zone] + 1;
  return zone + 1 < zone_count() ? first_cylinder(zone + 1) : cylinders;
}

std::uint64_t LayoutSpec::region_sectors(std::size_t zone) const {
  const std::uint64_t track = zones.sectors_per_track[zone];
  if (sparing.region == SpareRegion::track) return track;
  if (sparing.region == SpareRegion::cylinders) return track * heads * sparing.cylinders;
  return track * tracks(zone);
}

}  // namespace nearside::disk
