#pragma once

#include <cstdint>
#include <vector>

#include "apps/workloads/mining/itemset_list.hpp"
#include "apps/workloads/share.hpp"

namespace nearside {

/// Candidates as a tree of their prefixes, which finds all that a record holds in one walk. It
/// takes at most two words for each item of a candidate.
class CandidateTree {
 public:
  /// Of a `section` of the list, which is not empty.
  CandidateTree(const ItemsetList& candidates, Share section);

  /// Adds 1 to the count of each candidate in the record; the section's first has `counts[0]`.
  /// Returns the steps taken: items looked up, items compared and counts raised.
  std::uint64_t count(ItemSpan record, std::vector<Count>& counts);
  /// The same walk, which appends the places that it would raise.
  std::uint64_t find(ItemSpan record, std::vector<std::uint32_t>& places);

 private:
  /// The nodes at one depth.
  struct Layer {
    std::vector<Item> item;
    std::vector<std::uint32_t> first_child;  ///< One for each, and the size of the next layer.
  };

  static constexpr std::uint32_t unused = UINT32_MAX;
  static constexpr std::uint32_t below_roots = UINT32_MAX - 1;

  /// Calls `found` with the place of each candidate in the record.
  template <class Found>
  std::uint64_t walk(ItemSpan record, const Found& found);
  /// The record has the node's item, just before `rest`.
  template <class Found>
  std::uint64_t visit(std::size_t depth, std::uint32_t node, const Item* rest,
                      const Found& found) const;

  std::vector<Layer> layers_;
  Item lowest_;
  std::vector<std::uint32_t> root_of_;  ///< By item, from the lowest: a node or one of the above.
  std::vector<Item> useful_;            ///< Those of the record's items that are in the tree.
  const Item* useful_end_ = nullptr;
};

}  // namespace nearside
