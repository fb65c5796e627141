#include "apps/workloads/mining/record_kinds.hpp"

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

}  // namespace nearside
