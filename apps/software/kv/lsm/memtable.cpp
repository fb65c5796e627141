#include "apps/software/kv/lsm/memtable.hpp"

#include <algorithm>
#include <iterator>

namespace nearside::lsm {

void Memtable::add(Record record) {
  size_ += format::in_memtable(record.entry);
  newest_.insert_or_assign(newest_.end(), record.entry.key, records_.size());
  records_.push_back(std::move(record));
}

const Entry* Memtable::find(const kv::Key& key) const {
  const auto found = newest_.find(key);
  return found == newest_.end() ? nullptr : &records_[found->second].entry;
}

const Entry* Memtable::first_in(const kv::KeyRange& range, kv::Direction direction) const {
  auto found = newest_.end();
  if (direction == kv::Direction::ascending) {
    found = newest_.begin();
    if (range.first) {
      found = range.includes_first ? newest_.lower_bound(*range.first)
                                   : newest_.upper_bound(*range.first);
    }
    if (found == newest_.end() || range.ends_before(found->first)) return nullptr;
  } else {
    if (range.last) {
      found =
          range.includes_last ? newest_.upper_bound(*range.last) : newest_.lower_bound(*range.last);
    }
    if (found == newest_.begin()) return nullptr;
    --found;
    if (range.starts_after(found->first)) return nullptr;
  }
  return &records_[found->second].entry;
}

std::vector<Entry> Memtable::sorted() const {
  std::vector<const Record*> order;
  order.reserve(records_.size());
  for (const Record& record : records_) order.push_back(&record);
  std::sort(order.begin(), order.end(), [](const Record* a, const Record* b) {
    const int by_key = a->entry.key.compare(b->entry.key);
    return by_key != 0 ? by_key < 0 : a > b;
  });
  std::vector<Entry> entries;
  entries.reserve(order.size());
  for (const Record* record : order) entries.push_back(record->entry);
  return entries;
}

}  // namespace nearside::lsm
