#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "models/ssd/ftl/block_table.hpp"
#include "models/ssd/ftl/unit_ranges.hpp"

namespace nearside {

/// Who writes a page, which decides the open block that it goes to. Hot data is the host's, and has
/// been overwritten before garbage collection ever had to move it.
enum class Writer : std::uint8_t { host, hot, collection, levelling };

/// Data that shares open blocks. What is moved keeps the placement handle of its old block.
struct WriteStream {
  WriteStream(Writer its_writer = Writer::host, std::uint8_t its_handle = 0)
      : writer(its_writer), handle(its_handle) {}

  [[nodiscard]] bool is_from_host() const {
    return writer == Writer::host || writer == Writer::hot;
  }
  /// Of the host's: which of the kinds of data it is that wait apart.
  [[nodiscard]] std::uint32_t kind() const { return writer == Writer::hot ? 1 : handle; }

  Writer writer;
  std::uint8_t handle;
};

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

  /// That of the block which holds the slot.
  [[nodiscard]] std::uint8_t handle_at(Slot slot) const {
    const Block* block = blocks_.find(slot / block_slots_);
    return block != nullptr ? block->handle : initial_.handle_of(slot / block_slots_);
  }

  void prefetch(Unit unit) const { slots_.prefetch(unit); }
  /// For the host's next write of the unit.
  [[nodiscard]] WriteStream stream_for(Unit unit, std::uint8_t handle) const {
    return {layout_.open_blocks > 2 && is_from_host(unit) ? Writer::hot : Writer::host, handle};
  }
  /// The last erased block is kept for garbage collection.
  [[nodiscard]] bool host_may_write(WriteStream stream) const;
  /// Whether the writer's open block, or else its next, has a page left on that die of the region.
  [[nodiscard]] bool has_room(WriteStream stream, std::uint32_t die) const {
    const Frontier& open = frontiers_[frontier_of(stream)];
    return open.pages_left == 0 || open.used[die] < layout_.geometry.pages * layout_.planes;
  }
  /// For a writer that always takes the dies in turn.
  [[nodiscard]] std::uint32_t next_die(WriteStream stream) const {
    return (layout_.pages_per_block() - pages_left(stream)) % layout_.dies;
  }
  /// Gives the units, which are all different and fit one page, the writer's next page on a die
  /// that has room.
  RegionPage write(WriteStream stream, const std::vector<Unit>& units, std::uint32_t die = 0);
  /// All valid data of a full block at once, on the dies in turn. Returns the pages that it took.
  /// If it `packs`, the data first fills up the last page that was moved.
  std::uint32_t move_all(BlockIndex victim, bool packs);
  /// The units from `first` up to `end`.
  void trim(Unit first, Unit end);

  /// Whether the pages that can be programmed, in open blocks too, are short of their target.
  [[nodiscard]] bool needs_collection() const;
  /// Those that can be programmed, however they fall, before no more than so many blocks are
  /// erased.
  [[nodiscard]] std::uint64_t pages_above(std::uint32_t erased_blocks) const;
  /// In the writer's open block.
  [[nodiscard]] std::uint32_t pages_left(WriteStream stream) const {
    return frontiers_[frontier_of(stream)].pages_left;
  }
  /// How many pages moved data can take before it goes on to another row.
  [[nodiscard]] std::uint32_t pages_left_in_row(WriteStream moved) const;

  BlockTable& blocks() { return blocks_; }
  [[nodiscard]] const BlockTable& blocks() const { return blocks_; }

 private:
  /// In place of a slot, for a trimmed unit; and in place of a unit, for garbage.
  static constexpr std::uint32_t nothing = SparseTable::unset - 1;

  /// An open block, if it has pages left.
  struct Frontier {
    BlockIndex block = 0;
    std::uint32_t pages_left = 0;
    std::vector<std::uint32_t> used;  ///< By die.
  };

  [[nodiscard]] std::size_t frontier_of(WriteStream stream) const {
    if (layout_.handles > 0) {
      if (stream.is_from_host()) return stream.handle;
      return layout_.handles + (layout_.keeps_handles_apart ? stream.handle : 0);
    }
    if (stream.writer == Writer::hot) return layout_.open_blocks > 2 ? 2 : 0;
    return stream.writer == Writer::host || layout_.open_blocks == 1 ? 0 : 1;
  }
  static std::optional<std::uint32_t> unless_nothing(std::uint32_t number) {
    return number == nothing ? std::nullopt : std::optional(number);
  }
  [[nodiscard]] Slot initial_slot_of(Unit unit) const;
  [[nodiscard]] Unit valid_unit_in(Slot slot) const;
  void invalidate(Slot slot);
  RegionPage place(WriteStream stream, const Unit* units, std::uint32_t count, std::uint32_t die);
  [[nodiscard]] bool is_from_host(Unit unit) const;

  const FtlLayout& layout_;
  const InitialState& initial_;
  std::uint32_t region_;
  std::uint32_t block_slots_;
  Divisor by_block_{block_slots_};
  SparseTable slots_;   ///< Of the units that were written in this run.
  UnitRanges trimmed_;  ///< Of the others, these have lost their initial place.
  BlockTable blocks_;
  std::vector<Frontier> frontiers_;
  Slot after_moved_ = 0;  ///< The slot that follows the last unit of `move_all`.
};

}  // namespace nearside
