#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "apps/workloads/mining/candidate_tree.hpp"
#include "apps/workloads/mining/record_kinds.hpp"

namespace nearside {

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
