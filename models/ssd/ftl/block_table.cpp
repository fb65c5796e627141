#include "models/ssd/ftl/block_table.hpp"

#include <algorithm>
#include <iterator>

namespace nearside {

BlockTable::BlockTable(const FtlLayout& layout, const FtlSpec& spec, const InitialState& initial)
    : spec_(spec),
      initial_(initial),
      initially_full_(initial.full_blocks()),
      blocks_(layout.geometry.blocks),
      slots_(layout.slots_per_block()),
      most_worth_moving_(slots_ - layout.units_per_page),
      places_(blocks_),
      first_unused_(initially_full_),
      blocks_filled_(initially_full_) {}

Block& BlockTable::add(BlockIndex index) {
  places_.set(index, static_cast<std::uint32_t>(changed_.size()));
  Block& block = changed_.emplace_back();
  block.index = index;
  if (index < initially_full_) {
    block.state = Block::State::full;
    block.valid = initial_.valid_units(index);
    block.handle = initial_.handle_of(index);
    block.filled = index;
    victims_.add(block);
  }
  return block;
}

BlockIndex BlockTable::open(bool for_cold_data) {
  BlockIndex index = first_unused_;
  if (erased_.empty() || (first_unused_ < blocks_ && !for_cold_data)) {
    ++first_unused_;
  } else {
    index =
        erased_.extract(for_cold_data ? std::prev(erased_.end()) : erased_.begin()).value().second;
  }
  change(index).state = Block::State::open;
  return index;
}

void BlockTable::close(BlockIndex index) {
  Block& block = change(index);
  block.state = Block::State::full;
  block.filled = blocks_filled_++;
  victims_.add(block);
}

void BlockTable::erase(BlockIndex index) {
  Block& block = change(index);
  block.state = Block::State::erased;
  block.units.clear();
  most_erases_ = std::max(most_erases_, ++block.erases);
  erased_.emplace(spec_.wear.levelling == Levelling::none ? blocks_filled_ : block.erases, index);
}

// Of the unchanged blocks the first is the oldest and the emptiest, so it stands for them all.
template <class Cost>
BlockIndex BlockTable::cheapest(Cost cost) {
  while (first_unchanged_ < initially_full_ && find(first_unchanged_) != nullptr) {
    ++first_unchanged_;
  }
  if (first_unchanged_ < initially_full_) change(first_unchanged_);
  const Block* found = victims_.cheapest(cost);
  return (found != nullptr ? *found : changed_.front()).index;
}

BlockIndex BlockTable::emptiest_of_a_few(Random& random) {
  std::pair<std::uint32_t, BlockIndex> best{slots_ + 1, 0};
  for (std::uint32_t drawn = 0; drawn < spec_.collection.choices;) {
    const Block& block = change(static_cast<BlockIndex>(random.below(first_unused_)));
    if (block.state != Block::State::full || block.valid > most_worth_moving_) continue;
    best = std::min(best, {block.valid, block.index});
    ++drawn;
  }
  return best.second;
}

BlockIndex BlockTable::choose_victim(Random& random) {
  const auto emptiest = [this] {
    return cheapest([](const Traits& block) { return std::pair(block.valid, block.filled); });
  };
  if (spec_.collection.policy == VictimPolicy::greedy) return emptiest();
  if (spec_.collection.policy == VictimPolicy::d_choice) return emptiest_of_a_few(random);
  // Rosenblum and Ousterhout's: space freed, times age, over what is read and written.
  const auto cost_over_benefit = [this](const Traits& block) {
    const double benefit = static_cast<double>(blocks_filled_ - block.filled) *
                           (slots_ - block.valid) / (static_cast<double>(slots_) + block.valid);
    return std::pair(-benefit, block.place);
  };
  const BlockIndex victim = cheapest(cost_over_benefit);
  return change(victim).valid <= most_worth_moving_ ? victim : emptiest();
}

std::optional<BlockIndex> BlockTable::choose_lagging() {
  if (spec_.wear.levelling != Levelling::dynamic_and_static || most_erases_ <= spec_.wear.spread) {
    return std::nullopt;
  }
  const BlockIndex least_worn =
      cheapest([](const Traits& block) { return std::pair(block.erases, block.place); });
  const Block& block = change(least_worn);
  if (block.state != Block::State::full || most_erases_ - block.erases <= spec_.wear.spread) {
    return std::nullopt;
  }
  return least_worn;
}

std::uint32_t BlockTable::least_erases() const {
  if (changed_.size() < blocks_) return 0;
  return std::min_element(changed_.begin(), changed_.end(),
                          [](const Block& a, const Block& b) { return a.erases < b.erases; })
      ->erases;
}

}  // namespace nearside
