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

// A segment that reaches back into an earlier track shows a stream.
std::uint64_t end_of_next_track(const Layout& layout, std::uint64_t sector, std::uint64_t disk_end,
                                std::uint64_t segment_begin) {
  const Place place = layout.locate(sector);
  const std::uint64_t end = sector + place.to_track_end;
  const bool streams = segment_begin + place.before < sector;
  return streams && end < disk_end ? end_of_track(layout, end) : end;
}

}  // namespace

std::uint64_t read_ahead_end(const DiskSpec& spec, const Layout& layout, std::uint64_t disk_end,
                             std::uint64_t segment_begin, std::uint64_t request_end) {
  const CacheSpec& cache = spec.cache;
  if (cache.read_ahead == ReadAhead::none || cache.segments == 0 || request_end >= disk_end) {
    return request_end;
  }
  std::uint64_t end = request_end + spec.segment_sectors();
  if (cache.read_ahead == ReadAhead::track) {
    end = std::min(end, end_of_track(layout, request_end - 1));
  } else if (cache.read_ahead == ReadAhead::cylinder) {
    end = std::min(end, end_of_cylinder(layout, request_end - 1, disk_end));
  } else if (cache.read_ahead == ReadAhead::next_track) {
    // It goes by tracks alone, even if that pushes the start of what it read out of the segment.
    end = end_of_next_track(layout, request_end, disk_end, segment_begin);
  }
  if (cache.read_ahead_limit) {
    end = std::min(
        end, request_end + (cache.read_ahead_limit->value() / spec.layout.sector_size.value()));
  }
  return std::min(end, disk_end);
}

}  // namespace nearside::disk
