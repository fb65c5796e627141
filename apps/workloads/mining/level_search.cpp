#include "apps/workloads/mining/level_search.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "platform/core/error.hpp"

namespace nearside {

LevelSearch::LevelSearch(const Records& records, const Criterion& criterion,
                         std::uint64_t most_candidates, std::string threshold_key)
    : records_(records),
      criterion_(criterion),
      most_candidates_(most_candidates),
      threshold_key_(std::move(threshold_key)) {
  if (records.are_much_alike() && !records.is_sample()) kinds_.emplace(records);
  ItemsetList& singles = candidates_.emplace_back(CandidateList{ItemsetList(1)}).itemsets;
  for (Item item = 0; item < criterion.items(); ++item) singles.add({&item, 1});
  candidates_in_all_ = singles.size();
}

void LevelSearch::declare_limit(Parameters& keys, std::uint64_t& most_candidates) {
  keys.add("max_candidates", most_candidates, {"1", "1e9"},
           "The run stops rather than count more candidates than this, to spare the real computer")
      .or_default("10000000");
}

const CandidateList& LevelSearch::candidates(std::uint32_t width) {
  if (width <= candidates_.size()) return candidates_[width - 1];
  if (levels_.size() + 1 < width)
    return candidates_.emplace_back(CandidateList{ItemsetList(width)});
  std::optional<CandidateList> next;
  // Other nodes get here before the run ends, and need not find that out again.
  if (!has_too_many_) {
    next = next_candidates(
        levels_.back().itemsets, [this](Item a, Item b) { return criterion_.are_compatible(a, b); },
        most_candidates_ - std::min(most_candidates_, candidates_in_all_));
  }
  if (!next) {
    has_too_many_ = true;
    throw InputError(
        {},
        fmt::format("the candidates of sizes up to {} number more than workload.max_candidates, "
                    "{}; raise {}, or that limit if this computer has the memory",
                    width, most_candidates_, threshold_key_));
  }
  candidates_in_all_ += next->itemsets.size();
  return candidates_.emplace_back(std::move(*next));
}

std::shared_ptr<CandidateSection> LevelSearch::section(std::uint32_t width, Share range) {
  std::weak_ptr<CandidateSection>& known = sections_[{width, range.first}];
  std::shared_ptr<CandidateSection> shared = known.lock();
  if (!shared) {
    known = shared = std::make_shared<CandidateSection>(candidates(width).itemsets, range, records_,
                                                        kinds_ ? &*kinds_ : nullptr);
  }
  return shared;
}

void LevelSearch::record(std::uint32_t width, Share batch,
                         const std::vector<FrequentCandidate>& frequent) {
  if (Place(width, batch.first) < recorded_until_) return;
  recorded_until_ = {width, batch.end()};
  sections_.clear();
  for (const FrequentCandidate& candidate : frequent) {
    if (levels_.size() < width) levels_.push_back({ItemsetList(width), {}});
    levels_.back().itemsets.add(candidates_[width - 1].itemsets[candidate.index]);
    levels_.back().counts.push_back(candidate.count);
  }
}

void LevelSearch::check_counts(std::uint64_t counts) const {
  // 2 GB, or more where the user has raised the limit on candidates.
  const std::uint64_t most_counts = std::max<std::uint64_t>(500'000'000, 50 * most_candidates_);
  if (records_.is_sample() || counts <= most_counts) return;
  throw InputError({},
                   fmt::format("the nodes would keep {} counts between them, too many to "
                               "simulate; raise {}, or workload.max_candidates if this computer "
                               "has the memory",
                               counts, threshold_key_));
}

}  // namespace nearside
