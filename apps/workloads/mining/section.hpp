#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "apps/workloads/mining/candidate_tree.hpp"
#include "apps/workloads/mining/criterion.hpp"
#include "apps/workloads/mining/known_walks.hpp"
#include "apps/workloads/mining/records.hpp"

namespace nearside {

/// A candidate that proved frequent.
struct FrequentCandidate {
  std::uint64_t index = 0;
  Count count = 0;
};

/// Candidates that a node counts together.
class CandidateSection {
 public:
  /// The records' `kinds` are null unless they are much alike.
  CandidateSection(const ItemsetList& candidates, Share range, const Records& records,
                   const RecordKinds* kinds);
  CandidateSection(const CandidateSection&) = delete;
  CandidateSection& operator=(const CandidateSection&) = delete;

  /// A node's counts before it has seen a record. A sample needs none.
  [[nodiscard]] std::vector<Count> no_counts() const;
  /// Adds some records to a node's counts, and returns the steps taken.
  std::uint64_t count(Share records, std::vector<Count>& counts);
  /// Given the sum of all nodes' counts.
  [[nodiscard]] std::vector<FrequentCandidate> frequent(
      const std::vector<Count>& sums, const Criterion& criterion,
      const std::vector<FrequentLevel>& levels) const;

 private:
  const ItemsetList& candidates_;
  Share range_;
  const Records& records_;
  CandidateTree tree_;
  std::optional<KnownWalks> known_walks_;
  std::vector<Item> scratch_;
  std::vector<Count> sample_counts_;
  std::vector<std::uint64_t> sample_steps_;  ///< Taken before each record.
};

}  // namespace nearside
