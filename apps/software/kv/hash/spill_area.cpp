#include "apps/software/kv/hash/spill_area.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace nearside::hashtable {

Slot SpillArea::take(Bytes size) {
  Runs runs;
  const std::optional<os::Run> whole = map_.take_from(next_, size.value());
  for (std::uint64_t left = size.value(); left > 0; left -= runs.back().count) {
    runs.push_back(whole ? *whole : map_.take_near(next_, left));
    next_ = runs.back().end();
    high_water_ = std::max(high_water_, next_);
  }
  const Slot slot{runs.front().first, size};
  if (runs.size() > 1) scattered_[slot.address] = std::move(runs);
  return slot;
}

void SpillArea::give_back(Slot slot) {
  for (const os::Run run : runs_of(slot)) map_.give_back(run);
  scattered_.erase(slot.address);
}

std::vector<BlockRequest> SpillArea::requests(Access access, const std::vector<Slot>& slots) const {
  Runs joined;
  for (const Slot slot : slots) {
    for (const os::Run run : runs_of(slot)) {
      if (!joined.empty() && joined.back().end() == run.first) {
        joined.back().count += run.count;
      } else {
        joined.push_back(run);
      }
    }
  }
  return cover(access, joined);
}

std::vector<BlockRequest> SpillArea::sweep(Access access) const {
  return cover(access, {{0, high_water_}});
}

SpillArea::Runs SpillArea::runs_of(Slot slot) const {
  const auto pieces = scattered_.find(slot.address);
  return pieces == scattered_.end() ? Runs{{slot.address, slot.size.value()}} : pieces->second;
}

std::vector<BlockRequest> SpillArea::cover(Access access, const Runs& runs) const {
  const Bytes largest = Bytes(std::uint64_t{1} << 20U) * partition_.disks();
  std::vector<BlockRequest> all;
  for (const os::Run run : runs) {
    BlockRequest request{access, run.first, Bytes(run.count)};
    request.finds_data = access == Access::read;
    partition_.add(all, request, largest);
  }
  return all;
}

}  // namespace nearside::hashtable
