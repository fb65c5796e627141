#include "apps/software/kv/hash/saver.hpp"

#include <utility>

#include "apps/software/os/requests.hpp"

namespace nearside::hashtable {
namespace {

std::optional<Slot> slot_of(const Table::Entry& entry) {
  const auto& [key, record] = entry;
  if (!record.address) return std::nullopt;
  return Slot{*record.address, Table::in_storage(key, record.value)};
}

}  // namespace

Table::Entry& Saver::preload(const kv::Item& item) {
  Table::Entry& entry = table_.add(item.key, item.value);
  entry.second.address = area_.take(Table::in_storage(item.key, item.value)).address;
  return entry;
}

void Saver::change(const kv::Key& key, const kv::Value* value) {
  const auto [unsaved, is_first] = unsaved_.try_emplace(key);
  if (!is_first) unsaved_size_ -= size_to_save(key);
  if (Table::Entry* old = table_.find(key)) {
    if (const std::optional<Slot> slot = slot_of(*old))
      unsaved->second = OldCopy{old->second.value, *slot};
    table_.erase(*old);
  }
  if (value != nullptr) table_.use(table_.add(key, *value));
  if (value == nullptr && !unsaved->second) {
    unsaved_.erase(unsaved);  // Storage has never had the key.
  } else {
    unsaved_size_ += size_to_save(key);
  }
}

void Saver::save(Context& context, const std::vector<kv::Key>& keys) {
  std::vector<decltype(unsaved_)::iterator> changes;
  std::vector<Slot> slots;
  for (const kv::Key& key : keys) {
    const auto unsaved = unsaved_.find(key);
    if (unsaved == unsaved_.end()) continue;
    changes.push_back(unsaved);
    slots.push_back(area_.take(size_to_save(key)));
  }
  if (changes.empty()) return;
  submit(context, area_.requests(Access::write, slots));
  submit(context, area_.flush());
  if (is_off()) {
    for (const Slot slot : slots) area_.give_back(slot);
    return;
  }
  ++saves_;
  for (std::size_t i = 0; i < changes.size(); ++i) {
    const auto& [key, old_copy] = *changes[i];
    if (old_copy) area_.give_back(old_copy->slot);
    if (Table::Entry* entry = table_.find(key)) {
      entry->second.address = slots[i].address;
    } else {
      area_.give_back(slots[i]);
    }
    unsaved_size_ -= slots[i].size;
    bytes_written_ += slots[i].size;
    unsaved_.erase(changes[i]);
  }
}

void Saver::save_all(Context& context) {
  std::vector<kv::Key> keys;
  keys.reserve(unsaved_.size());
  for (const auto& unsaved : unsaved_) keys.push_back(unsaved.first);
  save(context, keys);
}

void Saver::read(Context& context, const std::vector<Table::Entry*>& entries) {
  std::vector<Slot> slots;
  for (const Table::Entry* entry : entries) {
    const std::optional<Slot> slot = slot_of(*entry);
    if (!slot) continue;
    slots.push_back(*slot);
    bytes_read_ += slot->size;
  }
  submit(context, area_.requests(Access::read, slots));
}

void Saver::clear() {
  table_.clear();
  area_.clear();
  unsaved_.clear();
  unsaved_size_ = {};
}

void Saver::erase(Context& context, bool overwrites) {
  if (is_off()) return;
  const std::vector<BlockRequest> writes =
      overwrites ? area_.sweep(Access::write) : area_.requests(Access::write, {{0, record_header}});
  clear();
  submit(context, writes);
  submit(context, area_.flush());
}

// The keys are only in memory, so they are found again by reading all that has been used.
void Saver::recover(Context& context) {
  for (const auto& [key, old_copy] : std::exchange(unsaved_, {})) {
    if (Table::Entry* entry = table_.find(key)) table_.erase(*entry);
    if (old_copy) table_.add(key, old_copy->value).second.address = old_copy->slot.address;
  }
  unsaved_size_ = {};
  while (!table_.by_age().empty()) table_.evict(table_.by_age().oldest());
  --cuts_to_recover_;
  submit(context, area_.sweep(Access::read));
  context.compute(
      software({{"store.operations.change", static_cast<double>(table_.keys()) * costs_.change}}));
}

Bytes Saver::size_to_save(const kv::Key& key) const {
  const Table::Entry* entry = table_.find(key);
  return entry == nullptr ? record_header : Table::in_storage(key, entry->second.value);
}

void Saver::submit(Context& context, const std::vector<BlockRequest>& requests) const {
  if (requests.empty() || is_off()) return;
  context.compute(software({{"store.operations.disk_request",
                             static_cast<double>(requests.size()) * costs_.disk_request}}));
  os::submit_all(context, requests);
}

}  // namespace nearside::hashtable
