#include "apps/workloads/mining/section.hpp"

namespace nearside {

CandidateSection::CandidateSection(const ItemsetList& candidates, Share range,
                                   const Records& records, const RecordKinds* kinds)
    : candidates_(candidates), range_(range), records_(records), tree_(candidates, range) {
  if (kinds != nullptr) known_walks_.emplace(tree_, records, *kinds);
  if (!records.is_sample()) return;
  sample_counts_.resize(range.count);
  sample_steps_.push_back(0);
  for (std::uint64_t record = 0; record < records.made(); ++record) {
    sample_steps_.push_back(sample_steps_.back() +
                            tree_.count(records.items_of(record, scratch_), sample_counts_));
  }
}

std::vector<Count> CandidateSection::no_counts() const {
  return std::vector<Count>(records_.is_sample() ? 0 : range_.count);
}

std::uint64_t CandidateSection::count(Share records, std::vector<Count>& counts) {
  if (records_.is_sample())
    return records_.sum_over(records, [this](std::uint64_t i) { return sample_steps_[i]; });
  if (known_walks_) return known_walks_->count(records, counts);
  std::uint64_t steps = 0;
  for (std::uint64_t record = records.first; record < records.end(); ++record)
    steps += tree_.count(records_.items_of(record, scratch_), counts);
  return steps;
}

std::vector<FrequentCandidate> CandidateSection::frequent(
    const std::vector<Count>& sums, const Criterion& criterion,
    const std::vector<FrequentLevel>& levels) const {
  const std::vector<Count>& counts = records_.is_sample() ? sample_counts_ : sums;
  std::vector<FrequentCandidate> found;
  for (std::uint64_t i = 0; i < range_.count; ++i) {
    if (criterion.is_frequent(candidates_[range_.first + i], counts[i], levels))
      found.push_back({range_.first + i, counts[i]});
  }
  return found;
}

}  // namespace nearside
