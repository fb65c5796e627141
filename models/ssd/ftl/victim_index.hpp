#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "models/ssd/ftl/block.hpp"

namespace nearside {

/// Finds the cheapest full block without looking at each. The blocks stand in the order in which
/// they were filled, in small groups. A tree over those has the least of each trait beneath each of
/// its nodes, so a search passes over any part whose least traits would not be cheap enough.
///
/// A trait that rises, or a block that is erased, leaves a bound too low. That only costs a look,
/// which mends it.
class VictimIndex {
 public:
  /// What a policy goes by. Its cost must not fall when any of them rises.
  struct Traits {
    std::uint32_t valid = std::numeric_limits<std::uint32_t>::max();
    std::uint32_t erases = std::numeric_limits<std::uint32_t>::max();
    std::uint64_t filled = std::numeric_limits<std::uint64_t>::max();
    std::uint32_t place = std::numeric_limits<std::uint32_t>::max();  ///< Among the blocks.
  };

  explicit VictimIndex(std::vector<Block>& blocks) : blocks_(blocks) {}

  /// One of those that has become full.
  void add(Block& block);
  /// For a full one that has lost valid data.
  void note_loss(const Block& block) {
    for (std::size_t node = leaf_of(block.rank); node > 0 && block.valid < least_[node].valid;
         node /= 2)
      least_[node].valid = block.valid;
  }

  /// Null if none is full.
  template <class Cost>
  const Block* cheapest(Cost cost) {
    Search<Cost> search{*this, cost};
    if (!ranked_.empty()) search.look_under(1);
    return search.best;
  }

 private:
  static constexpr std::size_t group = 8;

  template <class Cost>
  struct Search {
    VictimIndex& index;
    Cost cost;
    const Block* best = nullptr;
    std::invoke_result_t<Cost, const Traits&> least_cost{};

    [[nodiscard]] bool beats_best(const Traits& traits) const {
      return traits.filled != Traits().filled && (best == nullptr || cost(traits) < least_cost);
    }
    void look_under(std::size_t node) {
      std::vector<Traits>& least = index.least_;
      if (!beats_best(least[node])) return;
      if (node >= index.leaf_of(0)) {
        least[node] = look_in_group((node - index.leaf_of(0)) * group);
        return;
      }
      const std::size_t left = 2 * node;
      const std::size_t first = cost(least[left + 1]) < cost(least[left]) ? left + 1 : left;
      look_under(first);
      look_under(first ^ 1U);
      least[node] = least_of(least[left], least[left + 1]);
    }
    Traits look_in_group(std::size_t first) {
      Traits least;
      for (std::size_t rank = first; rank < std::min(first + group, index.ranked_.size()); ++rank) {
        const Block& block = index.blocks_[index.ranked_[rank]];
        if (block.state != Block::State::full || block.rank != rank) continue;
        const Traits traits = index.traits_of(block);
        least = least_of(least, traits);
        if (!beats_best(traits)) continue;
        best = &block;
        least_cost = cost(traits);
      }
      return least;
    }
  };

  [[nodiscard]] Traits traits_of(const Block& block) const {
    return {block.valid, block.erases, block.filled,
            static_cast<std::uint32_t>(&block - blocks_.data())};
  }
  static Traits least_of(const Traits& a, const Traits& b) {
    return {std::min(a.valid, b.valid), std::min(a.erases, b.erases), std::min(a.filled, b.filled),
            std::min(a.place, b.place)};
  }
  [[nodiscard]] std::size_t leaf_of(std::size_t rank) const {
    return (least_.size() / 2) + (rank / group);
  }
  void append(Block& block);
  void rebuild();

  std::vector<Block>& blocks_;
  std::vector<std::uint32_t> ranked_;  ///< Places in those. Some have since been erased.
  std::vector<Traits> least_;          ///< Node n has 2n and 2n + 1 beneath it.
};

}  // namespace nearside
