#include "apps/software/kv/hash/store.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "apps/software/kv/hash/saver.hpp"
#include "platform/api/waiting.hpp"

namespace nearside::hashtable {
namespace {

using kv::Outcome;

constexpr const char* earlier_commands = "earlier commands of its store";

/// Does one command at a time, and waits for storage within it.
class HashStore final : public kv::Store {
 public:
  HashStore(const StoreSpec& spec, const Machine& machine, NodeId node)
      : spec_(spec),
        memory_(machine.find(node.placement)->memory),
        capacity_(capacity_of(spec, machine, node.placement)),
        table_(spec.entry_size),
        saver_(spec.operations, {machine, node}, table_) {}

  bool prefill(std::uint64_t count, const std::function<kv::Item(std::uint64_t)>& nth) override {
    table_.reserve(count);
    for (std::uint64_t arrival = 0; arrival < count; ++arrival) {
      const kv::Item item = nth(arrival);
      if (find_room(item.key, item.value) != Outcome::done) {
        saver_.clear();
        return false;
      }
      table_.use(saver_.preload(item));
      while (is_over_bound()) table_.evict(table_.by_age().oldest());
    }
    return true;
  }

  Outcome put(Context& context, const kv::Key& key, const kv::Value& value,
              kv::WriteMode mode) override {
    return write(context, key, &value, mode);
  }
  Outcome remove(Context& context, const kv::Key& key, kv::WriteMode mode) override {
    return write(context, key, nullptr, mode);
  }
  Outcome flush(Context& context) override {
    const Gate::Pass pass(turn_, context, earlier_commands);
    saver_.save_all(context);
    return saver_.is_off() ? Outcome::power_lost : Outcome::done;
  }

  kv::Found get(Context& context, const kv::Key& key, kv::Fetch fetch) override {
    const Gate::Pass pass(turn_, context, earlier_commands);
    context.compute(software({operations_to_hash(key)}));
    Table::Entry* entry = table_.find(key);
    return entry == nullptr ? kv::Found() : deliver(context, {entry}, fetch);
  }

  // A hash table has no order, so each of these looks at every key.
  kv::Found scan(Context& context, const kv::KeyRange& range, kv::Direction direction,
                 std::uint64_t limit, kv::Fetch fetch) override {
    const Gate::Pass pass(turn_, context, earlier_commands);
    context.compute(software({{"store.operations.walked_key",
                               static_cast<double>(table_.keys()) * spec_.operations.walked_key}},
                             table_.index_size()));
    return deliver(context, table_.in_range(range, direction, limit), fetch);
  }

  void erase(Context& context, bool overwrites) override {
    const Gate::Pass pass(turn_, context, earlier_commands);
    saver_.erase(context, overwrites);
  }
  // The commands that are ahead of the recovery find the power off.
  void cut_power(Context& context) override {
    saver_.cut_power();
    const Gate::Pass pass(turn_, context, earlier_commands);
    saver_.recover(context);
  }
  void settle(Context& /*context*/) override {}
  void close(Context& context) override { flush(context); }

  [[nodiscard]] std::string capacity_in_words() const override {
    return fmt::format("{}, with {} of memory for its keys", to_text(capacity_), to_text(memory_));
  }
  [[nodiscard]] std::vector<Metric> tallies() const override {
    return {kv::tally("store_user_bytes", user_bytes_),
            kv::tally("store_written_bytes", saver_.bytes_written()),
            kv::tally("store_read_bytes", saver_.bytes_read()),
            kv::tally("store_saves", saver_.saves()),
            kv::tally("store_cache_hits", hits_),
            kv::tally("store_cache_misses", misses_),
            kv::tally("store_keys", table_.keys()),
            kv::tally("store_index_bytes", table_.index_size()),
            kv::tally("store_cached_bytes", table_.cached_size()),
            kv::tally("store_used_bytes", table_.stored_size())};
  }

 private:
  [[nodiscard]] KeyedOperations operations_to_hash(const kv::Key& key) const {
    return {"store.operations.hashed_byte",
            static_cast<double>(key.size().value()) * spec_.operations.hashed_byte};
  }

  Outcome find_room(const kv::Key& key, const kv::Value& value) {
    Bytes in_storage = table_.stored_size() + Table::in_storage(key, value);
    Bytes in_index = table_.index_size() + table_.in_index(key, value);
    if (const Table::Entry* old = table_.find(key)) {
      in_storage -= Table::in_storage(key, old->second.value);
      in_index -= table_.in_index(key, old->second.value);
    }
    if (in_storage > capacity_) return Outcome::no_space;
    return in_index > memory_ ? Outcome::no_memory : Outcome::done;
  }

  /// A delete has no value.
  Outcome write(Context& context, const kv::Key& key, const kv::Value* value, kv::WriteMode mode) {
    const Gate::Pass pass(turn_, context, earlier_commands);
    context.compute(
        software({operations_to_hash(key), {"store.operations.change", spec_.operations.change}}));
    const Outcome room = value == nullptr ? Outcome::done : find_room(key, *value);
    if (room != Outcome::done) return room;
    const Bytes to_save = value == nullptr ? record_header : Table::in_storage(key, *value);
    // Saving frees the old copies.
    if (!saver_.has_room_for(to_save)) saver_.save_all(context);
    if (saver_.is_off()) return Outcome::power_lost;
    if (!saver_.has_room_for(to_save)) return Outcome::no_space;

    saver_.change(key, value);
    user_bytes_ += key.size() + (value == nullptr ? Bytes() : value->size);
    if (mode == kv::WriteMode::write_through) saver_.save(context, {key});
    if (mode == kv::WriteMode::flush) saver_.save_all(context);
    keep_to_bound(context);
    return saver_.is_off() ? Outcome::power_lost : Outcome::done;
  }

  kv::Found deliver(Context& context, const std::vector<Table::Entry*>& entries, kv::Fetch fetch) {
    kv::Found found;
    for (const Table::Entry* entry : entries)
      found.items.push_back({entry->first, entry->second.value});
    if (fetch == kv::Fetch::metadata) return found;
    std::vector<Table::Entry*> spilled;
    for (Table::Entry* entry : entries) {
      if (!entry->second.age.is_linked()) spilled.push_back(entry);
      table_.use(*entry);
    }
    hits_ += entries.size() - spilled.size();
    misses_ += spilled.size();
    found.waited_for_storage = !spilled.empty();
    saver_.read(context, spilled);
    keep_to_bound(context);
    return found;
  }

  [[nodiscard]] bool is_over_bound() const {
    const Bytes left_by_keys = memory_ - std::min(table_.index_size(), memory_);
    return table_.cached_size() > std::min(spec_.cache_size, left_by_keys);
  }

  void keep_to_bound(Context& context) {
    while (is_over_bound()) {
      Table::Entry& oldest = table_.by_age().oldest();
      if (!oldest.second.address) spill(context);
      if (saver_.is_off()) return;
      table_.evict(oldest);
    }
  }

  /// Saves those that will be evicted next too, so that small records share a write.
  void spill(Context& context) {
    std::vector<kv::Key> keys;
    Bytes passed;
    for (const auto& link : table_.by_age()) {
      if (passed >= spec_.spill_size) break;
      const auto& [key, record] = link.entry();
      passed += Table::in_storage(key, record.value);
      if (!record.address) keys.push_back(key);
    }
    saver_.save(context, keys);
  }

  const StoreSpec& spec_;
  Bytes memory_;
  Bytes capacity_;
  Table table_;
  Saver saver_;
  Gate turn_;
  Bytes user_bytes_;
  std::uint64_t hits_ = 0;
  std::uint64_t misses_ = 0;
};

}  // namespace

std::unique_ptr<kv::Store> make_store(const StoreSpec& spec, const Machine& machine, NodeId node) {
  return std::make_unique<HashStore>(spec, machine, node);
}

}  // namespace nearside::hashtable
