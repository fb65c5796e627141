#include "apps/workloads/mining/known_walks.hpp"

namespace nearside {

std::uint64_t KnownWalks::count(Share records, std::vector<Count>& counts) {
  std::uint64_t steps = 0;
  for (std::uint64_t record = records.first; record < records.end(); ++record) {
    if (const Walk* walk = walk_for(record)) {
      steps += walk->steps;
      for (std::size_t i = walk->first_found; i < walk->end_found; ++i) ++counts[found_[i]];
    } else {
      steps += tree_.count(records_.items_of(record, scratch_), counts);
    }
  }
  return steps;
}

const KnownWalks::Walk* KnownWalks::walk_for(std::uint64_t record) {
  constexpr std::size_t most_found = 1'000'000;
  const RecordKinds::Kind kind = kinds_.of(record);
  if (kind == RecordKinds::rare) return nullptr;
  std::optional<Walk>& walk = walks_[kind];
  if (walk) return &*walk;
  if (found_.size() > most_found) return nullptr;
  const auto first = static_cast<std::uint32_t>(found_.size());
  const std::uint64_t steps = tree_.find(records_.items_of(record, scratch_), found_);
  return &walk.emplace(Walk{steps, first, static_cast<std::uint32_t>(found_.size())});
}

}  // namespace nearside
