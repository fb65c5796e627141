#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "models/ssd/ftl/ftl_layout.hpp"
#include "models/ssd/ftl/settled_state.hpp"
#include "models/ssd/ftl/steady_state.hpp"

namespace nearside {

/// Where the data lies when a run begins, as a formula that serves every region, so that a full
/// drive costs no memory. The first blocks are full, in order from the oldest and emptiest.
///
/// A unit has a rank: its place among all that those blocks hold. Ranks follow the units' order
/// after sequential writes, and are a shuffle of whole records in the steady state.
class InitialState {
 public:
  /// The `compressed_share` is as in WriteOptions. If the data then does not fit, it has what does.
  InitialState(const FtlLayout& layout, const FtlSpec& spec, double compressed_share = 0);

  [[nodiscard]] bool has_all_data() const { return has_all_data_; }
  /// Those that are valid in a region.
  [[nodiscard]] std::uint64_t units() const;

  /// In place of the formula.
  void adopt(std::shared_ptr<const SettledState> settled) { settled_ = std::move(settled); }

  /// Null unless it has adopted one.
  [[nodiscard]] const SettledState* settled() const { return settled_.get(); }

  [[nodiscard]] BlockIndex full_blocks() const {
    return settled_ ? settled_->full_blocks() : full_blocks_;
  }
  [[nodiscard]] std::uint32_t valid_units(BlockIndex block) const;
  [[nodiscard]] std::uint8_t handle_of(BlockIndex block) const {
    return settled_ && block < full_blocks() ? settled_->handle_of(block) : 0;
  }
  [[nodiscard]] std::optional<Slot> slot_of(std::uint32_t region, Unit unit) const {
    if (settled_) return settled_->slot_of(unit);
    std::uint64_t record = unit / by_record_;
    const std::uint32_t in_record = unit % by_record_;
    if (record >= records_) return std::nullopt;
    if (shuffled_) record = ((record * stride_) + turn_for(region)) % records_;
    if (in_record >= lengths_.of(record)) return std::nullopt;
    const std::uint64_t rank = surplus_ + lengths_.start_of(record) + in_record;
    return shuffled_ ? slot_of_rank(rank) : static_cast<Slot>(rank);
  }
  [[nodiscard]] std::optional<Unit> unit_in(std::uint32_t region, Slot slot) const;

 private:
  struct Run {
    BlockIndex first_block;
    std::uint64_t first_rank;
    std::uint32_t valid;
  };

  [[nodiscard]] Slot slot_of_rank(std::uint64_t rank) const;
  [[nodiscard]] const Run& run_of(BlockIndex block) const;
  [[nodiscard]] std::uint64_t turn_for(std::uint32_t region) const;

  std::shared_ptr<const SettledState> settled_;
  std::uint64_t slots_;  ///< In a block.
  std::uint32_t units_per_record_;
  Divisor by_record_{units_per_record_};
  RecordLengths lengths_;
  std::uint64_t records_;
  bool has_all_data_ = true;
  std::uint64_t units_ = 0;
  bool shuffled_ = false;
  std::vector<Run> runs_;
  BlockIndex full_blocks_ = 0;
  std::uint64_t surplus_ = 0;  ///< The runs hold this many too many, so the first are garbage.
  std::uint64_t stride_ = 1;   ///< From one record's place to the next one's, modulo their number.
  std::uint64_t inverse_stride_ = 1;
};

}  // namespace nearside
