#include "apps/workloads/mining/known_walks.hpp"

#include <algorithm>

namespace nearside {
namespace {

constexpr unsigned slot_bits = 17;
constexpr std::size_t slot_count = std::size_t{1} << slot_bits;

std::size_t first_slot_for(ItemSpan items) {
  std::uint64_t hash = 0;
  for (const Item item : items) hash = (hash + item + 1) * 0x9e3779b97f4a7c15U;
  return hash >> (64 - slot_bits);
}

}  // namespace

RecordKinds::RecordKinds(const Records& records) : slots_(slot_count, rare) {
  kinds_.reserve(records.made());
  std::vector<Item> scratch;
  for (std::uint64_t record = 0; record < records.made(); ++record)
    kinds_.push_back(find_or_add(records.items_of(record, scratch)));
}

RecordKinds::Kind RecordKinds::find_or_add(ItemSpan items) {
  std::size_t slot = first_slot_for(items);
  for (; slots_[slot] != rare; slot = (slot + 1) % slot_count) {
    const ItemSpan known = sets_.at(slots_[slot]);
    if (std::equal(known.begin(), known.end(), items.begin(), items.end())) return slots_[slot];
  }
  if (count() == rare) return rare;
  slots_[slot] = static_cast<Kind>(count());
  sets_.items.insert(sets_.items.end(), items.begin(), items.end());
  sets_.start.push_back(sets_.items.size());
  return slots_[slot];
}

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
