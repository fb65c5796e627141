#include "models/disk/read_ahead.hpp"

#include <algorithm>

namespace nearside::disk {
namespace {

std::uint64_t end_of_track(const Layout& layout, std::uint64_t sector) {
  return sector + layout.locate(sector).to_track_end;
}

std::uint64_t end_of_cylinder(const Layout& layout, std::uint64_t sector, std::uint64_t disk_end) {
  const std::uint32_t cylinder = layout.locate(sector).cylinder;
  while (sector < disk_end && layout.locate(sector).cylinder == cylinder) {
    sector = end_of_track(layout, sector);
  }
  return sector;
}

// A run that reaches back into an earlier track shows a stream.
std::uint64_t end_of_next_track(const Layout& layout, std::uint64_t sector, std::uint64_t disk_end,
                                std::uint64_t origin) {
  const Place place = layout.locate(sector);
  const std::uint64_t end = sector + place.to_track_end;
  const bool streams = origin + place.before < sector;
  return streams && end < disk_end ? end_of_track(layout, end) : end;
}

}  // namespace

std::uint64_t read_ahead_end(const DiskSpec& spec, const Layout& layout, std::uint64_t disk_end,
                             std::uint64_t origin, Sectors request) {
  const CacheSpec& cache = spec.cache;

  if (cache.read_ahead == ReadAhead::stream && origin >= request.begin) return request.end;
  if (cache.read_ahead == ReadAhead::none || cache.segments == 0 || request.end >= disk_end) {
    return request.end;
  }
  std::uint64_t end = request.end + spec.segment_sectors();
  if (cache.read_ahead == ReadAhead::track) {
    end = std::min(end, end_of_track(layout, request.end - 1));
  } else if (cache.read_ahead == ReadAhead::cylinder) {
    end = std::min(end, end_of_cylinder(layout, request.end - 1, disk_end));
  } else if (cache.read_ahead == ReadAhead::next_track) {
    end = std::min(end, end_of_next_track(layout, request.end, disk_end, origin));
  }
  if (cache.read_ahead_limit) {
    end = std::min(
        end, request.end + (cache.read_ahead_limit->value() / spec.layout.sector_size.value()));
  }
  return std::min(end, disk_end);
}

}  // namespace nearside::disk
