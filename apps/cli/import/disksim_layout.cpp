// A dm_layout_g1: zones, skews, sparing and defects.

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "apps/cli/import/disksim_keys.hpp"
#include "platform/text/text.hpp"

namespace nearside::disksim {
namespace {

struct SparingScheme {
  const char* region;
  bool has_spares;
  bool in_tracks;
  bool at_front;
  bool absorbs_slips;
  bool has_range;
};

/// By DiskSim's number for it.
constexpr std::array<SparingScheme, 11> sparing_schemes{{
    {"zone", false, false, false, true, false},      // none
    {"zone", true, true, false, true, false},        // tracks at the end of a zone
    {"cylinders", true, false, false, true, false},  // sectors at the end of a cylinder
    {"track", true, false, false, true, false},      // sectors at the end of a track
    {"cylinders", true, false, false, false, false},
    {"cylinders", true, false, true, true, false},  // sectors at the front of a cylinder
    {"cylinders", true, false, true, false, false},
    {"zone", false, false, false, false, false},    // only at the end of the disk
    {"cylinders", true, false, false, true, true},  // sectors at the end of a range of cylinders
    {"zone", true, false, false, true, false},      // sectors at the end of a zone
    {"zone", true, false, false, false, false},
}};

bool counts_revolutions(Node& block, bool otherwise) {
  const Node* units = block.find("Skew units");
  if (units == nullptr) return otherwise;
  if (units->word() != "revolutions" && units->word() != "sectors") {
    units->refuse("expected sectors or revolutions, not " + in_quotes(units->word()));
  }
  return to_lower(units->word()) == "revolutions";
}

std::uint64_t angle_in_sectors(Node& zone, const char* setting, bool revolutions) {
  const Node* angle = zone.find(setting);
  if (angle == nullptr) return 0;
  const auto track = static_cast<double>(zone.at("Blocks per track").count());
  const double sectors = counts_revolutions(zone, revolutions) ? std::round(angle->real() * track)
                                                               : std::floor(angle->real());
  if (sectors < 0 || sectors > 1e6) angle->refuse(in_quotes(angle->text) + " is out of range");
  return static_cast<std::uint64_t>(sectors);
}

void import_zones(Node& layout, bool has_spares, DiskKeys& keys) {
  Node& zones = layout.at("Zones");
  if (zones.items().empty()) zones.refuse("a disk needs at least one zone");
  for (Node& zone : zones.items()) zone.block_of_type("dm_layout_g1_zone");
  const auto set = [&](const char* key, const char* setting, const auto& read) {
    std::vector<std::uint64_t> values;
    for (Node& zone : zones.items()) values.push_back(read(zone, setting));
    keys.set(std::string("zones.") + key, toml_list(values), zones, setting);
  };
  const auto count = [](Node& zone, const char* setting) { return zone.at(setting).count(); };
  const auto angle = [revolutions = counts_revolutions(layout, false)](Node& zone,
                                                                       const char* setting) {
    return angle_in_sectors(zone, setting, revolutions);
  };
  set("sectors_per_track", "Blocks per track", count);
  set("first_cylinder", "First cylinder number", count);
  set("last_cylinder", "Last cylinder number", count);
  set("track_skew", "Skew for track switch", angle);
  set("cylinder_skew", "Skew for cylinder switch", angle);
  set("offset", "Offset of first block", angle);
  set("reserved", "Empty space at zone front", count);
  if (has_spares) set("spares", "Number of spares", count);
}

/// DiskSim numbers a defect within its zone, and Nearside within the disk.
std::vector<std::uint64_t> defects_in(Node& zones, const char* setting, std::size_t group,
                                      const disk::LayoutSpec& layout) {
  std::vector<std::uint64_t> places;
  std::uint64_t zone_start = 0;
  for (std::size_t zone = 0; zone < layout.zone_count(); ++zone) {
    const std::uint64_t size =
        layout.tracks(zone) * layout.zones.sectors_per_track[zone] / layout.unit_sectors(zone);
    Node& list = zones.items()[zone].at(setting);
    if (list.items().size() % group != 0) list.refuse("expected pairs of a defect and its spare");
    for (const Node& item : list.items()) places.push_back(zone_start + item.count(size - 1));
    zone_start += size;
  }
  return places;
}

/// DiskSim lays data out by the zones, and lets them go beyond the number of cylinders.
void import_cylinders(Node& model, DiskKeys& keys) {
  const Node& cylinders = model.at("Number of cylinders");
  const std::uint64_t used = keys.spec().layout.zones.last_cylinder.back() + 1;
  if (used <= cylinders.count()) {
    keys.set_count("cylinders", cylinders);
    return;
  }
  keys.set("cylinders", std::to_string(used), cylinders, "Last cylinder number of the last zone");
  approximate(cylinders, fmt::format("the zones take {}", used));
}

void import_capacity(Node& model, DiskKeys& keys) {
  const Node& blocks = model.at("Block count");
  const std::uint64_t held = keys.spec().capacity().value() / block_bytes;
  if (blocks.count() > 0 && blocks.count() <= held) {
    keys.set("capacity", toml_blocks(blocks.count()), blocks);
  } else {
    approximate(blocks, fmt::format("the zones hold {}, which is then the capacity", held));
  }
}

}  // namespace

void import_layout(Node& model, DiskKeys& keys) {
  keys.set("sector_size", toml_blocks(1), model, "DiskSim's block");

  keys.set_count("heads", model.at("Number of data surfaces"));

  Node& layout = model.at("Layout Model").block_of_type("dm_layout_g1");
  const Node& mapping = layout.at("LBN-to-PBN mapping scheme");
  keys.set("serpentine", toml_flag(mapping.count(2) != 0), mapping);

  const Node& number = layout.at("Sparing scheme used");
  const SparingScheme& scheme = sparing_schemes.at(number.count(sparing_schemes.size() - 1));
  keys.set("sparing.region", toml_string(scheme.region), number);
  if (scheme.has_range) keys.set_count("sparing.cylinders", layout.at("Rangesize for sparing"));
  keys.set("sparing.unit", toml_string(scheme.in_tracks ? "track" : "sector"), number);
  keys.set("sparing.at_front", toml_flag(scheme.at_front), number);
  keys.set("sparing.absorbs_slips", toml_flag(scheme.absorbs_slips), number);
  import_zones(layout, scheme.has_spares, keys);
  import_cylinders(model, keys);
  keys.check(layout);

  Node& zones = layout.at("Zones");
  const disk::LayoutSpec& spec = keys.spec().layout;
  keys.set("sparing.slipped", toml_list(defects_in(zones, "slips", 1, spec)), zones, "slips");
  keys.set("sparing.remapped", toml_list(defects_in(zones, "defects", 2, spec)), zones, "defects");
  keys.check(layout);
  import_capacity(model, keys);
}

}  // namespace nearside::disksim
