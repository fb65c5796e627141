#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "models/ssd/ftl/block_table.hpp"
#include "models/ssd/ftl/unit_ranges.hpp"

namespace nearside {

/// Who writes a page. The host's data goes to one open block, and data that is moved to another.
enum class Writer : std::uint8_t { host, collection, levelling };

/// The page-mapped FTL of one region. It only keeps the books; it takes no time.
class RegionMap {
 public:
  RegionMap(const FtlLayout& layout, const FtlSpec& spec, const InitialState& initial,
            std::uint32_t region);

  /// Nothing for a unit that was never written, or was trimmed.
  [[nodiscard]] std::optional<Slot> slot_of(Unit unit) const {
    const Slot slot = slots_[unit];
    return unless_nothing(slot == SparseTable::unset ? initial_slot_of(unit) : slot);
  }
  /// Nothing for garbage. The slot must be in a full block.
  [[nodiscard]] std::optional<Unit> unit_in(Slot slot) const {
    return unless_nothing(valid_unit_in(slot));
  }

  /// The last erased block is kept for garbage collection.
  [[nodiscard]] bool host_may_write() const { return host_block_ || blocks_.erased_blocks() > 1; }
  /// Gives the units, which are all different and fit one page, the writer's next page.
  RegionPage write(Writer writer, const std::vector<Unit>& units);
  /// The units from `first` up to `end`.
  void trim(Unit first, Unit end);

  /// Whether the pages that can be programmed, in open blocks too, are short of their target.
  [[nodiscard]] bool needs_collection() const;
  /// How many pages moved data can take before it goes on to another row.
  [[nodiscard]] std::uint32_t pages_left_in_row() const;

  BlockTable& blocks() { return blocks_; }
  [[nodiscard]] const BlockTable& blocks() const { return blocks_; }

 private:
  /// In place of a slot, for a trimmed unit; and in place of a unit, for garbage.
  static constexpr std::uint32_t nothing = SparseTable::unset - 1;

  static std::optional<std::uint32_t> unless_nothing(std::uint32_t number) {
    return number == nothing ? std::nullopt : std::optional(number);
  }
  [[nodiscard]] Slot initial_slot_of(Unit unit) const;
  [[nodiscard]] Unit valid_unit_in(Slot slot) const;
  void invalidate(Unit unit);
  [[nodiscard]] std::uint32_t pages_left_in(std::optional<BlockIndex> open) const;

  const FtlLayout& layout_;
  const InitialState& initial_;
  std::uint32_t region_;
  SparseTable slots_;   ///< Of the units that were written in this run.
  UnitRanges trimmed_;  ///< Of the others, these have lost their initial place.
  BlockTable blocks_;
  std::optional<BlockIndex> host_block_;
  std::optional<BlockIndex> moving_block_;
};

}  // namespace nearside
