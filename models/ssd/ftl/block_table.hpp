#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "models/ssd/ftl/initial_state.hpp"
#include "models/ssd/ftl/sparse_table.hpp"
#include "models/ssd/ftl/victim_index.hpp"
#include "platform/core/random.hpp"

namespace nearside {

/// The blocks of one region. One takes memory only once it has changed.
class BlockTable {
 public:
  BlockTable(const FtlLayout& layout, const FtlSpec& spec, const InitialState& initial);
  BlockTable(const BlockTable&) = delete;
  BlockTable& operator=(const BlockTable&) = delete;
  ~BlockTable() = default;

  /// The reference lasts until another block is changed.
  Block& change(BlockIndex index) {
    const std::uint32_t place = places_[index];
    return place == SparseTable::unset ? add(index) : changed_[place];
  }
  /// Null for one that has not changed.
  [[nodiscard]] const Block* find(BlockIndex index) const {
    const std::uint32_t place = places_[index];
    return place == SparseTable::unset ? nullptr : &changed_[place];
  }

  [[nodiscard]] std::uint32_t erased_blocks() const {
    return static_cast<std::uint32_t>(erased_.size()) + blocks_ - first_unused_;
  }
  /// Opens an erased block. Data that never changes gives the most worn one a rest.
  BlockIndex open(bool for_cold_data);
  void close(BlockIndex index);
  void erase(BlockIndex index);
  /// One of its units has become garbage.
  void lose_unit(Block& block) {
    --block.valid;
    if (block.state == Block::State::full) victims_.note_loss(block);
  }

  /// The full block that the policy would collect, of those that would free a page.
  BlockIndex choose_victim(Random& random);
  /// The full block that static wear levelling would move, if there is one.
  std::optional<BlockIndex> choose_lagging();

  [[nodiscard]] std::uint32_t most_erases() const { return most_erases_; }
  [[nodiscard]] std::uint32_t least_erases() const;

 private:
  using Traits = VictimIndex::Traits;

  Block& add(BlockIndex index);
  template <class Cost>
  BlockIndex cheapest(Cost cost);
  BlockIndex emptiest_of_a_few(Random& random);

  const FtlSpec& spec_;
  const InitialState& initial_;
  BlockIndex initially_full_;
  std::uint32_t blocks_;
  std::uint32_t slots_;
  std::uint32_t most_worth_moving_;
  std::vector<Block> changed_;
  VictimIndex victims_{changed_};
  SparseTable places_;  ///< In `changed_`.
  BlockIndex first_unchanged_ = 0;
  BlockIndex first_unused_;
  std::set<std::pair<std::uint64_t, BlockIndex>> erased_;  ///< In the order in which to use them.
  std::uint64_t blocks_filled_;
  std::uint32_t most_erases_ = 0;
};

}  // namespace nearside
