#include "models/ssd/collector.hpp"

#include <algorithm>
#include <utility>

namespace nearside {

void Collector::start_if_needed() {
  if (writer_ != Writer::host || !map_.needs_collection()) return;
  allowance_ = flash_.layout.width;
  take(map_.blocks().choose_victim(flash_.random), Writer::collection);
}

bool Collector::let_write() {
  if (writer_ != Writer::collection) return true;
  if (allowance_ < 1) return false;
  --allowance_;
  return true;
}

void Collector::set_writes_waiting(bool waiting) {
  writes_waiting_ = waiting;
  if (waiting && std::exchange(paused_, false)) read_row();
}

void Collector::take(BlockIndex victim, Writer writer) {
  const FtlLayout& layout = flash_.layout;
  writer_ = writer;
  victim_ = victim;
  next_slot_ = victim * layout.slots_per_block();
  const std::uint32_t pages_to_move =
      (map_.blocks().change(victim).valid + layout.units_per_page - 1) / layout.units_per_page;
  const double gain = layout.pages_per_block() - pages_to_move;
  // The open blocks, and the victim's data, can take it three below its target. Any further, and it
  // has to catch up.
  const bool behind = map_.blocks().erased_blocks() + 3 < layout.erased_blocks;
  gain_for_a_slot_ = gain / layout.slots_per_block() / (behind ? 2 : 1);
  read_row();
}

void Collector::read_row() {
  paused_ = flash_.agenda.is_winding_down() && !writes_waiting_;
  if (paused_) return;
  const FtlLayout& layout = flash_.layout;
  const Slot end = (victim_ + 1) * layout.slots_per_block();
  const std::size_t wanted = std::size_t{map_.pages_left_in_row()} * layout.units_per_page;
  row_.clear();
  for (; next_slot_ < end && row_.size() < wanted; ++next_slot_) {
    if (map_.unit_in(next_slot_)) row_.push_back(next_slot_);
    allowance_ += gain_for_a_slot_;
  }
  for (auto first = row_.begin(); first != row_.end(); ++pieces_left_) {
    const RegionPage page = *first / layout.units_per_page;
    const auto last = std::lower_bound(first, row_.end(), (page + 1) * layout.units_per_page);
    flash_.read_to_controller(*this, region_, page, layout.unit_size * (last - first));
    first = last;
  }
  if (row_.empty()) {
    flash_.counts.blocks_erased += layout.width;
    flash_.mover.erase(layout.address(region_, 0), then<&Collector::erased>(this));
  }
}

// The host may have overwritten some of the row while it was read.
void Collector::program_row() {
  const FtlLayout& layout = flash_.layout;
  const auto program_page = [&] {
    flash_.program(*this, region_, map_.write(writer_, units_), the_controller,
                   layout.unit_size * units_.size());
    ++flash_.counts.pages_moved;
    ++pieces_left_;
    units_.clear();
  };
  for (const Slot slot : row_) {
    if (const std::optional<Unit> unit = map_.unit_in(slot)) units_.push_back(*unit);
    if (units_.size() == layout.units_per_page) program_page();
  }
  if (!units_.empty()) program_page();
  if (pieces_left_ == 0) read_row();
}

void Collector::delivered(const Piece& piece, Resource* /*buffer*/) {
  if (--pieces_left_ > 0) return;
  if (piece.route.from.kind == Place::Kind::flash) {
    program_row();
  } else {
    read_row();
  }
  made_room_();
}

// Levelling frees nothing, so it gets at most every other turn.
void Collector::erased() {
  BlockTable& blocks = map_.blocks();
  blocks.erase(victim_);
  const auto lagging = writer_ == Writer::collection ? blocks.choose_lagging() : std::nullopt;
  if (lagging) {
    take(*lagging, Writer::levelling);
  } else if (map_.needs_collection()) {
    take(blocks.choose_victim(flash_.random), Writer::collection);
  } else {
    writer_ = Writer::host;
  }
  made_room_();
}

}  // namespace nearside
