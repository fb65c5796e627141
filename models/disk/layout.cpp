#include "models/disk/layout.hpp"

#include <algorithm>

#include "models/disk/seek_curve.hpp"

namespace nearside::disk {
namespace {

using SlipList = std::vector<std::uint64_t>;

/// Moves `target` past the slips from `first` on that come before it, each of `width` sectors.
/// Returns the first slip that is still ahead.
SlipList::const_iterator skip_slips(SlipList::const_iterator first, SlipList::const_iterator last,
                                    std::uint64_t width, std::uint64_t& target) {
  if (first == last) return last;
  const auto ahead = std::partition_point(first, last, [&](const std::uint64_t& slip) {
    return slip <= target + (static_cast<std::uint64_t>(&slip - &*first) * width);
  });
  target += static_cast<std::uint64_t>(ahead - first) * width;
  return ahead;
}

void limit(std::uint32_t& count, std::uint64_t most) {
  count = static_cast<std::uint32_t>(std::min<std::uint64_t>(count, most));
}

}  // namespace

Layout::Layout(const DiskSpec& spec)
    : heads_(spec.layout.heads),
      serpentine_(spec.layout.serpentine),
      spares_at_front_(spec.layout.sparing.at_front),
      absorbs_slips_(spec.layout.sparing.absorbs_slips) {
  for (std::size_t index = 0; index < spec.layout.zone_count(); ++index) add_zone(spec, index);
  add_defects(spec.layout.sparing);
  number_sectors();
}

void Layout::add_zone(const DiskSpec& spec, std::size_t index) {
  const LayoutSpec& layout = spec.layout;
  Zone& zone = zones_.emplace_back();
  zone.first_cylinder = layout.first_cylinder(index);
  zone.track = layout.zones.sectors_per_track[index];
  zone.size = zone.track * layout.tracks(index);
  zone.region = layout.region_sectors(index);
  zone.spares = layout.spare_sectors(index);
  zone.defect = layout.unit_sectors(index);
  zone.reserved = value_in_zone(layout.zones.reserved, index);
  zone.offset = value_in_zone(layout.zones.offset, index);

  const SeekCurve curve(spec.seek, layout.cylinders);
  const auto skew_to_cover = [&](std::uint64_t distance, bool switches_head) {
    const Duration time = std::max(curve.positioning_time(distance, switches_head, false),
                                   curve.positioning_time(distance, switches_head, true));
    const std::uint64_t revolution = spec.revolution().value();
    return (time.value() * zone.track + revolution - 1) / revolution;
  };
  zone.track_skew = value_in_zone(layout.zones.track_skew, index, skew_to_cover(0, true));
  zone.cylinder_skew = value_in_zone(layout.zones.cylinder_skew, index,
                                     skew_to_cover(1, heads_ > 1 && !serpentine_));
}

void Layout::add_defects(const SparingSpec& sparing) {
  for (const std::uint64_t number : sparing.slipped) {
    const Position position = position_of_defect(number);
    Zone& zone = zones_[position.zone];
    zone.slips.push_back(absorbs_slips_ ? position.sector : slot_at(zone, position.sector));
  }
  for (Zone& zone : zones_) {
    std::sort(zone.slips.begin(), zone.slips.end());
    zone.slips.erase(std::unique(zone.slips.begin(), zone.slips.end()), zone.slips.end());
  }
  for (std::size_t pair = 0; pair < sparing.remapped.size(); pair += 2) {
    remappings_.push_back({position_of_defect(sparing.remapped[pair]),
                           position_of_defect(sparing.remapped[pair + 1])});
  }
  std::sort(remappings_.begin(), remappings_.end(),
            [](const Remapping& a, const Remapping& b) { return a.from < b.from; });
}

void Layout::number_sectors() {
  std::uint64_t next = 0;
  for (Zone& zone : zones_) {
    const std::uint64_t slots = slot_at(zone, zone.size);
    const std::uint64_t lost =
        zone.reserved + (absorbs_slips_ ? 0 : zone.slips.size() * zone.defect);
    zone.logical = {next, next + slots - std::min(slots, lost)};
    next = zone.logical.end;
  }
}

Layout::Position Layout::position_of_defect(std::uint64_t number) const {
  std::size_t index = 0;
  for (; number >= zones_[index].size / zones_[index].defect; ++index) {
    number -= zones_[index].size / zones_[index].defect;
  }
  return {index, number * zones_[index].defect};
}

std::uint64_t Layout::slot_at(const Zone& zone, std::uint64_t position) const {
  const std::uint64_t within = position % zone.region;
  return (position / zone.region * zone.slots_in_region()) +
         (spares_at_front_ ? within - std::min(within, zone.spares)
                           : std::min(within, zone.slots_in_region()));
}

Place Layout::locate(std::uint64_t sector) const {
  const auto found =
      std::partition_point(zones_.begin(), zones_.end() - 1,
                           [sector](const Zone& z) { return z.logical.end <= sector; });
  const Zone& zone = *found;
  const SlipList& slips = zone.slips;

  std::uint64_t slot = sector - zone.logical.begin + zone.reserved;
  auto next_slip = slips.end();
  if (!absorbs_slips_) next_slip = skip_slips(slips.begin(), slips.end(), zone.defect, slot);
  const std::uint64_t region_start = slot / zone.slots_in_region() * zone.region;
  const std::uint64_t within = slot % zone.slots_in_region();
  const std::uint64_t data_start = region_start + (spares_at_front_ ? zone.spares : 0);
  std::uint64_t position = data_start + within;
  if (absorbs_slips_) {
    next_slip = skip_slips(std::lower_bound(slips.begin(), slips.end(), data_start), slips.end(),
                           zone.defect, position);
  }

  const Position at{static_cast<std::size_t>(found - zones_.begin()), position};
  Place place = place_at(at);
  const std::uint64_t here = absorbs_slips_ ? position : slot;
  if (next_slip != slips.end()) limit(place.contiguous, *next_slip - here);
  const std::uint64_t track_end = here + place.to_track_end;
  for (; next_slip != slips.end() && *next_slip < track_end; ++next_slip) --place.to_track_end;
  limit(place.to_track_end, std::min(zone.slots_in_region() - within, zone.logical.end - sector));
  limit(place.contiguous, place.to_track_end);
  return remappings_.empty() ? place : after_remapping(at, place);
}

Place Layout::place_at(Position position) const {
  const Zone& zone = zones_[position.zone];
  const std::uint64_t track = position.sector / zone.track;
  const std::uint64_t before = position.sector % zone.track;
  const std::uint64_t cylinder = track / heads_;
  const std::uint64_t surface = track % heads_;
  const std::uint64_t skew =
      zone.offset + ((track - cylinder) * zone.track_skew) + (cylinder * zone.cylinder_skew);
  const bool reversed = serpentine_ && cylinder % 2 == 1;
  const auto narrow = [](std::uint64_t value) { return static_cast<std::uint32_t>(value); };
  return {narrow(zone.first_cylinder + cylinder),
          narrow(reversed ? heads_ - 1 - surface : surface),
          narrow(zone.track),
          narrow((skew + before) % zone.track),
          narrow(before),
          narrow(zone.track - before),
          narrow(zone.track - before)};
}

Place Layout::after_remapping(Position position, Place place) const {
  const std::uint64_t defect = zones_[position.zone].defect;
  const Position start{position.zone, position.sector - (position.sector % defect)};
  const auto next = std::partition_point(remappings_.begin(), remappings_.end(),
                                         [start](const Remapping& r) { return r.from < start; });
  if (next == remappings_.end() || next->from.zone != position.zone) return place;
  if (start < next->from) {
    limit(place.contiguous, next->from.sector - position.sector);
    return place;
  }
  const std::uint64_t into = position.sector - start.sector;
  Place spare = place_at({next->to.zone, next->to.sector + into});
  limit(spare.contiguous, std::min<std::uint64_t>(place.contiguous, defect - into));
  spare.to_track_end = spare.contiguous;
  spare.before = 0;
  return spare;
}

}  // namespace nearside::disk
