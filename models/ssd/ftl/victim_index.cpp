#include "models/ssd/ftl/victim_index.hpp"

namespace nearside {

void VictimIndex::add(Block& block) {
  if (leaf_of(ranked_.size()) < least_.size()) {
    append(block);
  } else {
    rebuild();
  }
}

void VictimIndex::append(Block& block) {
  block.rank = static_cast<std::uint32_t>(ranked_.size());
  const Traits traits = traits_of(block);
  ranked_.push_back(traits.place);
  for (std::size_t node = leaf_of(block.rank); node > 0; node /= 2)
    least_[node] = least_of(least_[node], traits);
}

// With room for at least as many again.
void VictimIndex::rebuild() {
  std::vector<Block*> full;
  for (Block& block : blocks_) {
    if (block.state == Block::State::full) full.push_back(&block);
  }
  std::sort(full.begin(), full.end(),
            [](const Block* a, const Block* b) { return a->filled < b->filled; });
  std::size_t leaves = 1;
  while (leaves * group < 2 * full.size()) leaves *= 2;
  ranked_.clear();
  least_.assign(2 * leaves, {});
  for (Block* block : full) append(*block);
}

}  // namespace nearside
