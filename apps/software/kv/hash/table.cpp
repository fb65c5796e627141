#include "apps/software/kv/hash/table.hpp"

#include <iterator>

namespace nearside::hashtable {
namespace {

Bytes size_without_value(const kv::Key& key, const kv::Value& value) {
  return key.size() + Bytes(value.version().size() + value.tag().size());
}

}  // namespace

Bytes Table::in_index(const kv::Key& key, const kv::Value& value) const {
  return entry_size_ + size_without_value(key, value);
}

Bytes Table::in_storage(const kv::Key& key, const kv::Value& value) {
  return record_header + size_without_value(key, value) + value.size;
}

Table::Entry* Table::find(const kv::Key& key) {
  const auto found = records_.find(key);
  return found == records_.end() ? nullptr : &*found;
}

std::vector<Table::Entry*> Table::in_range(const kv::KeyRange& range, kv::Direction direction,
                                           std::uint64_t limit) {
  if (!in_order_) {
    in_order_.emplace();
    for (const Entry& entry : records_) in_order_->insert(entry.first);
  }
  std::vector<Entry*> found;
  const auto take = [&](auto key, const auto& end) {
    for (; key != end && found.size() < limit; ++key) {
      if (range.starts_after(*key) || range.ends_before(*key)) return;
      found.push_back(find(*key));
    }
  };
  const Order& keys = *in_order_;
  if (direction == kv::Direction::ascending) {
    auto first = range.first ? keys.lower_bound(*range.first) : keys.begin();
    if (first != keys.end() && range.starts_after(*first)) ++first;
    take(first, keys.end());
  } else {
    auto last = std::make_reverse_iterator(range.last ? keys.upper_bound(*range.last) : keys.end());
    if (last != keys.rend() && range.ends_before(*last)) ++last;
    take(last, keys.rend());
  }
  return found;
}

Table::Entry& Table::add(const kv::Key& key, const kv::Value& value) {
  Entry& entry = *records_.emplace(key, Record{value, {}, {}}).first;
  index_size_ += in_index(key, value);
  stored_size_ += in_storage(key, value);
  if (in_order_) in_order_->insert(entry.first);
  return entry;
}

void Table::erase(Entry& entry) {
  evict(entry);
  index_size_ -= in_index(entry.first, entry.second.value);
  stored_size_ -= in_storage(entry.first, entry.second.value);
  if (in_order_) in_order_->erase(entry.first);
  records_.erase(records_.find(entry.first));
}

void Table::use(Entry& entry) {
  if (!entry.second.age.is_linked()) cached_size_ += entry.second.value.size;
  by_age_.use(entry);
}

void Table::evict(Entry& entry) {
  Record& record = entry.second;
  if (!record.age.is_linked()) return;
  record.age.unlink();
  cached_size_ -= record.value.size;
}

}  // namespace nearside::hashtable
