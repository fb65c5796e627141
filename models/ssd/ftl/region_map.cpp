#include "models/ssd/ftl/region_map.hpp"

#include <algorithm>
#include <utility>

namespace nearside {

RegionMap::RegionMap(const FtlLayout& layout, const FtlSpec& spec, const InitialState& initial,
                     std::uint32_t region)
    : layout_(layout),
      initial_(initial),
      region_(region),
      block_slots_(layout.slots_per_block()),
      // A state that was scaled down can have a few units beyond the last address.
      slots_(
          std::max(block_slots_ * layout.geometry.blocks, layout.units_in(layout.numbered_rows()))),
      blocks_(layout, spec, initial),
      frontiers_(layout.frontiers()) {}

Slot RegionMap::initial_slot_of(Unit unit) const {
  return trimmed_.contains(unit) ? nothing : initial_.slot_of(region_, unit).value_or(nothing);
}

Unit RegionMap::valid_unit_in(Slot slot) const {
  const Block* block = blocks_.find(slot / by_block_);
  if (block != nullptr && !block->units.empty()) return block->units[slot % by_block_];
  const Unit unit = initial_.unit_in(region_, slot).value_or(nothing);
  return unit != nothing && slot_of(unit) == slot ? unit : nothing;
}

bool RegionMap::is_from_host(Unit unit) const {
  const std::optional<Slot> slot = slot_of(unit);
  const Block* block = slot ? blocks_.find(*slot / by_block_) : nullptr;
  return block != nullptr && block->is_from_host;
}

bool RegionMap::host_may_write(WriteStream stream) const {
  if (pages_left(stream) == 0) return blocks_.erased_blocks() > 1;
  return layout_.open_blocks > 1 || blocks_.erased_blocks() > 0;
}

RegionPage RegionMap::write(WriteStream stream, const std::vector<Unit>& units, std::uint32_t die) {
  for (const Unit unit : units) {
    if (const std::optional<Slot> slot = slot_of(unit)) invalidate(*slot);
  }
  return place(stream, units.data(), static_cast<std::uint32_t>(units.size()), die);
}

// The victim is about to be erased, so its slots need not be looked up one by one and marked.
std::uint32_t RegionMap::move_all(BlockIndex victim, bool packs) {
  std::vector<Unit> units = std::exchange(blocks_.change(victim).units, {});
  if (units.empty()) {
    for (Slot slot = victim * block_slots_; slot < (victim + 1) * block_slots_; ++slot)
      units.push_back(valid_unit_in(slot));
  }
  std::uint32_t valid = 0;
  for (const Unit unit : units) {
    units[valid] = unit;
    valid += unit != nothing ? 1 : 0;
  }
  blocks_.change(victim).valid = 0;
  const WriteStream moved(Writer::collection, blocks_.change(victim).handle);
  std::uint32_t done = 0;
  if (after_moved_ / block_slots_ == victim) after_moved_ = 0;
  if (layout_.keeps_handles_apart && after_moved_ > 0 &&
      handle_at(after_moved_ - 1) != moved.handle)
    after_moved_ = 0;
  for (; packs && done < valid && after_moved_ % layout_.units_per_page != 0; ++done) {
    Block& block = blocks_.change(after_moved_ / block_slots_);
    block.units[after_moved_ % block_slots_] = units[done];
    ++block.valid;
    slots_.set(units[done], after_moved_++);
  }
  std::uint32_t pages = 0;
  for (; done < valid; done += layout_.units_per_page, ++pages) {
    const std::uint32_t count = std::min(valid - done, layout_.units_per_page);
    const RegionPage page = place(moved, &units[done], count, next_die(moved));
    after_moved_ = (page * layout_.units_per_page) + count;
  }
  return pages;
}

RegionPage RegionMap::place(WriteStream stream, const Unit* units, std::uint32_t count,
                            std::uint32_t die) {
  Frontier& open = frontiers_[frontier_of(stream)];
  if (open.pages_left == 0) {
    open.block = blocks_.open(stream.writer == Writer::levelling);
    open.pages_left = layout_.pages_per_block();
    open.used.assign(layout_.dies, 0);
    blocks_.change(open.block).is_from_host = stream.is_from_host();
    blocks_.change(open.block).handle = stream.handle;
  }
  Block& block = blocks_.change(open.block);
  const std::uint32_t page = (open.used[die]++ * layout_.dies) + die;
  std::uint32_t offset = page * layout_.units_per_page;
  if (const std::size_t end = offset + layout_.units_per_page; end > block.units.size())
    block.units.resize(std::min<std::size_t>(2 * end, block_slots_), nothing);
  for (std::uint32_t nth = 0; nth < count; ++nth, ++offset) {
    slots_.set(units[nth], (open.block * block_slots_) + offset);
    block.units[offset] = units[nth];
  }
  block.valid += count;
  if (--open.pages_left == 0) blocks_.close(open.block);
  return (open.block * layout_.pages_per_block()) + page;
}

void RegionMap::trim(Unit first, Unit end) {
  for (Unit unit = first; unit < end; ++unit) {
    if (const std::optional<Slot> slot = slot_of(unit)) invalidate(*slot);
    if (slots_[unit] != SparseTable::unset) slots_.set(unit, nothing);
  }
  trimmed_.add(first, end);
}

bool RegionMap::needs_collection() const {
  const std::uint32_t erased = blocks_.erased_blocks();
  if (erased >= layout_.erased_blocks) return false;
  std::uint32_t open_pages = 0;
  for (const Frontier& open : frontiers_) open_pages += open.pages_left;
  return erased < 2 || open_pages < (layout_.erased_blocks - erased) * layout_.pages_per_block();
}

std::uint64_t RegionMap::pages_above(std::uint32_t erased_blocks) const {
  const std::uint64_t in_a_block = layout_.pages_per_block();
  std::uint64_t free = blocks_.erased_blocks() * in_a_block;
  for (const Frontier& open : frontiers_) free += open.pages_left;
  return free - std::min(free, (erased_blocks + frontiers_.size()) * in_a_block);
}

std::uint32_t RegionMap::pages_left_in_row(WriteStream moved) const {
  const std::uint32_t in_part_row = layout_.dies > 1 ? 0 : pages_left(moved) % layout_.planes;
  return in_part_row == 0 ? layout_.planes : in_part_row;
}

void RegionMap::invalidate(Slot slot) {
  Block& block = blocks_.change(slot / by_block_);
  blocks_.lose_unit(block);
  if (!block.units.empty()) block.units[slot % by_block_] = nothing;
}

}  // namespace nearside
