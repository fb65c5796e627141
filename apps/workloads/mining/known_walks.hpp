#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "apps/workloads/mining/candidate_tree.hpp"
#include "apps/workloads/mining/records.hpp"

namespace nearside {

/// Numbers the different sets of items among records, so that the simulator can work on each set
/// once. The numbers go to the sets that come first, among which the common ones will be.
class RecordKinds {
 public:
  using Kind = std::uint16_t;
  /// Of the records whose set came after the numbers had run out.
  static constexpr Kind rare = UINT16_MAX;

  explicit RecordKinds(const Records& records);

  /// The kinds are below this, but for `rare`.
  [[nodiscard]] std::uint64_t count() const { return sets_.count(); }
  [[nodiscard]] Kind of(std::uint64_t record) const { return kinds_[record]; }

 private:
  Kind find_or_add(ItemSpan items);

  Transactions sets_;        ///< By kind.
  std::vector<Kind> slots_;  ///< A hash table, which is at most half full.
  std::vector<Kind> kinds_;  ///< By record.
};

/// What a walk of one tree finds for each kind of record, so that the next of the kind needs none.
class KnownWalks {
 public:
  /// All must outlive it.
  KnownWalks(CandidateTree& tree, const Records& records, const RecordKinds& kinds)
      : tree_(tree), records_(records), kinds_(kinds), walks_(kinds.count()) {}

  /// As CandidateTree::count does for each of the records.
  std::uint64_t count(Share records, std::vector<Count>& counts);

 private:
  struct Walk {
    std::uint64_t steps = 0;
    std::uint32_t first_found = 0;
    std::uint32_t end_found = 0;  ///< In `found_`.
  };

  /// Null if the record is rare, or there is no room to keep more.
  const Walk* walk_for(std::uint64_t record);

  CandidateTree& tree_;
  const Records& records_;
  const RecordKinds& kinds_;
  std::vector<std::optional<Walk>> walks_;  ///< By kind.
  std::vector<std::uint32_t> found_;        ///< Candidates, from the first of the tree.
  std::vector<Item> scratch_;
};

}  // namespace nearside
