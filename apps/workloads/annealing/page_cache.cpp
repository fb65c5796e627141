#include "apps/workloads/annealing/page_cache.hpp"

#include <algorithm>

namespace nearside {

PageCache::Traffic PageCache::use(std::uint64_t page, Use use) {
  Traffic traffic;
  if (const auto found = where_.find(page); found != where_.end()) {
    entries_.splice(entries_.begin(), entries_, found->second);
  } else {
    traffic.fetch = true;
    where_[page] = entries_.insert(entries_.begin(), {page, false});
  }
  entries_.front().changed |= use == Use::change;
  if (entries_.size() > capacity_) {
    if (entries_.back().changed) traffic.write_back = entries_.back().page;
    where_.erase(entries_.back().page);
    entries_.pop_back();
  }
  return traffic;
}

std::uint64_t PageCache::changed_pages() const {
  return static_cast<std::uint64_t>(std::count_if(
      entries_.begin(), entries_.end(), [](const Entry& entry) { return entry.changed; }));
}

}  // namespace nearside
