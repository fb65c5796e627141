#include "models/disk/segment_cache.hpp"

#include <algorithm>

namespace nearside::disk {

SegmentCache::SegmentCache(std::size_t segments, std::uint64_t segment_sectors)
    : most_segments_(segments), segment_sectors_(segment_sectors) {}

Segment SegmentCache::find(std::uint64_t sector) {
  auto best = segments_.end();
  for (auto segment = segments_.begin(); segment != segments_.end(); ++segment) {
    if (segment->contains(sector) && (best == segments_.end() || segment->end > best->end)) {
      best = segment;
    }
  }
  return best == segments_.end() ? Segment() : use(best);
}

Segment SegmentCache::add(Sectors sectors) {
  if (most_segments_ == 0 || sectors.empty()) return {};
  auto found = std::find_if(segments_.begin(), segments_.end(), [sectors](const Sectors& segment) {
    return segment.begin <= sectors.begin && sectors.begin <= segment.end;
  });
  if (found == segments_.end()) {
    if (segments_.size() == most_segments_) segments_.pop_back();
    found = segments_.insert(segments_.end(), {sectors, sectors.begin});
  }
  Segment& segment = use(found);
  segment.end = std::max(segment.end, sectors.end);
  segment.begin = segment.end - std::min(segment.size(), segment_sectors_);
  return segment;
}

void SegmentCache::forget(Sectors sectors) {
  for (Sectors& segment : segments_) {
    if (segment.end <= sectors.begin || sectors.end <= segment.begin) continue;
    if (segment.begin < sectors.begin) {
      segment.end = sectors.begin;
    } else {
      segment.begin = std::min(segment.end, sectors.end);
    }
  }
  segments_.erase(std::remove_if(segments_.begin(), segments_.end(),
                                 [](const Sectors& segment) { return segment.empty(); }),
                  segments_.end());
}

Segment& SegmentCache::use(Segments::iterator segment) {
  std::rotate(segments_.begin(), segment, segment + 1);
  return segments_.front();
}

}  // namespace nearside::disk
