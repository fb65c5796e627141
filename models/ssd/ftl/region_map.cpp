#include "models/ssd/ftl/region_map.hpp"

namespace nearside {

RegionMap::RegionMap(const FtlLayout& layout, const FtlSpec& spec, const InitialState& initial,
                     std::uint32_t region)
    : layout_(layout),
      initial_(initial),
      region_(region),
      slots_(layout.units_in(layout.table_rows + layout.rows)),
      blocks_(layout, spec, initial) {}

Slot RegionMap::initial_slot_of(Unit unit) const {
  return trimmed_.contains(unit) ? nothing : initial_.slot_of(region_, unit).value_or(nothing);
}

Unit RegionMap::valid_unit_in(Slot slot) const {
  const Block* block = blocks_.find(slot / layout_.slots_per_block());
  if (block != nullptr && !block->units.empty())
    return block->units[slot % layout_.slots_per_block()];
  const Unit unit = initial_.unit_in(region_, slot).value_or(nothing);
  return unit != nothing && slot_of(unit) == slot ? unit : nothing;
}

RegionPage RegionMap::write(Writer writer, const std::vector<Unit>& units) {
  for (const Unit unit : units) invalidate(unit);
  std::optional<BlockIndex>& open = writer == Writer::host ? host_block_ : moving_block_;
  if (!open) open = blocks_.open(writer == Writer::levelling);
  Block& block = blocks_.change(*open);
  const std::size_t used = block.units.size();
  const Slot first = (block.index * layout_.slots_per_block()) + static_cast<Slot>(used);
  Slot slot = first;
  for (const Unit unit : units) slots_.set(unit, slot++);
  block.units.insert(block.units.end(), units.begin(), units.end());
  block.units.resize(used + layout_.units_per_page, nothing);
  block.valid += slot - first;
  if (block.units.size() == layout_.slots_per_block()) {
    blocks_.close(block.index);
    open.reset();
  }
  return first / layout_.units_per_page;
}

void RegionMap::trim(Unit first, Unit end) {
  for (Unit unit = first; unit < end; ++unit) {
    invalidate(unit);
    if (slots_[unit] != SparseTable::unset) slots_.set(unit, nothing);
  }
  trimmed_.add(first, end);
}

std::uint32_t RegionMap::pages_left_in(std::optional<BlockIndex> open) const {
  const Block* block = open ? blocks_.find(*open) : nullptr;
  if (block == nullptr) return 0;
  return layout_.pages_per_block() -
         static_cast<std::uint32_t>(block->units.size() / layout_.units_per_page);
}

bool RegionMap::needs_collection() const {
  const std::uint32_t erased = blocks_.erased_blocks();
  if (erased >= layout_.erased_blocks) return false;
  return erased < 2 || pages_left_in(host_block_) + pages_left_in(moving_block_) <
                           (layout_.erased_blocks - erased) * layout_.pages_per_block();
}

std::uint32_t RegionMap::pages_left_in_row() const {
  const std::uint32_t in_part_row = pages_left_in(moving_block_) % layout_.width;
  return in_part_row == 0 ? layout_.width : in_part_row;
}

void RegionMap::invalidate(Unit unit) {
  const std::optional<Slot> slot = slot_of(unit);
  if (!slot) return;
  Block& block = blocks_.change(*slot / layout_.slots_per_block());
  --block.valid;
  if (!block.units.empty()) block.units[*slot % layout_.slots_per_block()] = nothing;
}

}  // namespace nearside
