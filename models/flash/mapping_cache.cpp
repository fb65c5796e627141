#include "models/flash/mapping_cache.hpp"

#include <utility>

namespace nearside {

MappingCache::MappingCache(FlashBackEnd& flash, Regions& regions, Bytes size, Listener mapped)
    : flash_(flash),
      regions_(regions),
      mapped_(std::move(mapped)),
      capacity_(size.value() / flash.layout.geometry.page_size.value()) {}

void MappingCache::look_up(const PageAccess& access) {
  const std::uint64_t page = flash_.layout.table_page_for(access.page);
  const auto [entry, missed] = lines_.try_emplace(page);
  if (missed) entry->second = loading_.emplace(loading_.end());
  Line& line = *entry->second;
  line.changed = line.changed || access.access == Access::write;
  if (!missed && line.waiting.empty()) {
    loaded_.splice(loaded_.end(), loaded_, entry->second);
    mapped_(access);
    return;
  }
  line.waiting.push_back(access);
  if (!missed) return;
  ++flash_.counts.mapping_misses;
  line.cache = this;
  line.page = page;
  line.make_room();
}

void MappingCache::Line::make_room() {
  while (cache->lines_.size() > cache->capacity_ && !cache->loaded_.empty()) {
    const std::uint64_t evicted = cache->loaded_.front().page;
    const bool must_be_saved = cache->loaded_.front().changed;
    cache->lines_.erase(evicted);
    cache->loaded_.pop_front();
    if (must_be_saved) {
      write_back(evicted);
      return;
    }
  }
  load();
}

void MappingCache::Line::write_back(std::uint64_t evicted) {
  const FtlLayout& layout = cache->flash_.layout;
  const LogicalPage place = layout.table_page(evicted);
  eviction = {{}, the_controller, layout.geometry.page_size, then<&Line::make_room>(this)};
  for (std::uint32_t nth = 0; nth < layout.units_per_page; ++nth) {
    eviction.units.push_back(
        {place.first_unit + nth, 0, static_cast<std::uint32_t>(layout.unit_size.value())});
  }
  cache->regions_[place.region].write(eviction);
}

// The table is always in flash: it is there from the start, and is never trimmed.
void MappingCache::Line::load() {
  const FtlLayout& layout = cache->flash_.layout;
  const LogicalPage place = layout.table_page(page);
  const Slot slot = cache->regions_.slot_of(place.region, place.first_unit).value_or(0);
  cache->flash_.read_to_controller(*this, place.region, slot / layout.units_per_page,
                                   layout.geometry.page_size);
}

// What the accesses set off may evict this line, so nothing of it is used after that.
void MappingCache::Line::loaded() {
  MappingCache& owner = *cache;
  owner.loaded_.splice(owner.loaded_.end(), owner.loading_, owner.lines_.at(page));
  for (const PageAccess& access : std::exchange(waiting, {})) owner.mapped_(access);
}

}  // namespace nearside
