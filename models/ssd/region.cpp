#include "models/ssd/region.hpp"

#include <algorithm>

namespace nearside {
namespace {

/// One being programmed, one being fetched and one to choose the next batch from.
constexpr std::uint32_t rows_in_flight = 3;

}  // namespace

void PageWrite::discard(Unit first, Unit end) {
  const auto is_dropped = [=](const UnitBytes& each) {
    return each.unit >= first && each.unit < end;
  };
  units.erase(std::remove_if(units.begin(), units.end(), is_dropped), units.end());
}

Region::Region(FlashBackEnd& flash, std::uint32_t index)
    : flash_(flash),
      index_(index),
      map_(flash.layout, flash.spec.ftl, flash.initial, index),
      collector_(flash, index, map_, then<&Region::admit>(this)),
      free_turns_(rows_in_flight * flash.layout.width) {}

void Region::write(PageWrite& write) {
  waiting_.push_back(&write);
  admit();
}

void Region::trim(Unit first, Unit end) {
  for (PageWrite* write : waiting_) write->discard(first, end);
  map_.trim(first, end);
}

void Region::admit() {
  while (!waiting_.empty() && free_turns_ > 0 && map_.host_may_write() && collector_.let_write()) {
    Programming& job = programmings_.take();
    job.region = this;
    job.write = waiting_.take_front();
    --free_turns_;
    job.start();
    collector_.start_if_needed();
  }
  collector_.set_writes_waiting(!waiting_.empty());
}

void Region::Programming::start() {
  FlashBackEnd& flash = region->flash_;
  const FtlLayout& layout = flash.layout;
  region->units_.clear();
  for (const UnitBytes& part : write->units) {
    region->units_.push_back(part.unit);
    if (Bytes(part.end - part.begin) == layout.unit_size) continue;
    if (const std::optional<Slot> old = region->map_.slot_of(part.unit)) {
      ++reads_left;
      flash.read_to_controller(*this, region->index_, *old / layout.units_per_page,
                               layout.unit_size);
    }
  }
  page = region->map_.write(Writer::host, region->units_);
  if (reads_left == 0) program();
}

void Region::Programming::program() {
  region->flash_.program(*this, region->index_, page, write->source, write->size);
}

void Region::Programming::delivered(const Piece& /*piece*/, Resource* /*buffer*/) {
  if (reads_left > 0) {
    if (--reads_left == 0) program();
    return;
  }
  Region& owner = *region;
  ++owner.free_turns_;
  owner.programmings_.finish(*this, write->done);
  owner.admit();
}

}  // namespace nearside
