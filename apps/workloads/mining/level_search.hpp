#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "apps/workloads/mining/criterion.hpp"
#include "apps/workloads/mining/records.hpp"
#include "apps/workloads/mining/section.hpp"
#include "platform/core/parameters.hpp"

namespace nearside {

/// The state of Apriori's search, one size of itemset after another. Every node works out the same
/// candidates and trees and is charged for that, but the simulator makes and keeps them only once.
class LevelSearch {
 public:
  /// A higher value of the `threshold_key` gives fewer candidates. Errors name it.
  LevelSearch(const Records& records, const Criterion& criterion, std::uint64_t most_candidates,
              std::string threshold_key);

  static void declare_limit(Parameters& keys, std::uint64_t& most_candidates);

  [[nodiscard]] const Records& records() const { return records_; }
  [[nodiscard]] const Criterion& criterion() const { return criterion_; }
  /// By size, from 1, for as long as there are any.
  [[nodiscard]] const std::vector<FrequentLevel>& levels() const { return levels_; }
  [[nodiscard]] std::uint64_t candidates_in_all() const { return candidates_in_all_; }

  /// Once all those with fewer items are recorded. Throws InputError if there are too many.
  const CandidateList& candidates(std::uint32_t width);
  /// Those that ask for the same range while another still has it share it.
  std::shared_ptr<CandidateSection> section(std::uint32_t width, Share range);
  /// Notes which of the next `batch` of candidates are frequent, unless another node has.
  void record(std::uint32_t width, Share batch, const std::vector<FrequentCandidate>& frequent);

  /// Throws InputError if so many counts at once would exhaust the machine that simulates them.
  void check_counts(std::uint64_t counts) const;

 private:
  const Records& records_;
  std::optional<RecordKinds> kinds_;
  const Criterion& criterion_;
  std::uint64_t most_candidates_;
  std::string threshold_key_;
  std::deque<CandidateList> candidates_;
  std::uint64_t candidates_in_all_ = 0;
  bool has_too_many_ = false;
  /// By width and first candidate.
  using Place = std::pair<std::uint32_t, std::uint64_t>;
  std::map<Place, std::weak_ptr<CandidateSection>> sections_;
  Place recorded_until_;
  std::vector<FrequentLevel> levels_;
};

}  // namespace nearside
