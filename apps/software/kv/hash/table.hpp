#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <unordered_map>
#include <utility>
#include <vector>

#include "platform/api/key.hpp"
#include "platform/core/lru_list.hpp"

namespace nearside::hashtable {

/// What a record starts with in storage: its lengths, a sequence number and a checksum.
inline constexpr Bytes record_header{16};

/// Every key of a store, and which values are in memory. It takes no time.
class Table {
 public:
  struct Record;
  using Entry = std::pair<const kv::Key, Record>;
  struct Record {
    kv::Value value;
    std::optional<std::uint64_t> address;  ///< Once this version is in storage.
    LruList<Entry>::Link age;              ///< Linked while the value is in memory.
  };

  /// `entry_size` is what a key takes in memory beyond its bytes.
  explicit Table(Bytes entry_size) : entry_size_(entry_size) {}

  [[nodiscard]] Bytes in_index(const kv::Key& key, const kv::Value& value) const;
  [[nodiscard]] static Bytes in_storage(const kv::Key& key, const kv::Value& value);

  [[nodiscard]] std::uint64_t keys() const { return records_.size(); }
  /// The sums of `in_index` and `in_storage`, and of the values that are in memory.
  [[nodiscard]] Bytes index_size() const { return index_size_; }
  [[nodiscard]] Bytes stored_size() const { return stored_size_; }
  [[nodiscard]] Bytes cached_size() const { return cached_size_; }
  /// Those whose values are in memory.
  [[nodiscard]] const LruList<Entry>& by_age() const { return by_age_; }

  Entry* find(const kv::Key& key);
  std::vector<Entry*> in_range(const kv::KeyRange& range, kv::Direction direction,
                               std::uint64_t limit);

  void reserve(std::uint64_t keys) { records_.reserve(keys); }
  /// Of a key that it lacks. The value is neither in memory nor in storage yet.
  Entry& add(const kv::Key& key, const kv::Value& value);
  void erase(Entry& entry);
  void clear() { *this = Table(entry_size_); }

  /// Makes its value the most recently used in memory.
  void use(Entry& entry);
  void evict(Entry& entry);

 private:
  struct Hash {
    std::size_t operator()(const kv::Key& key) const { return key.hash(); }
  };
  using Order = std::set<std::reference_wrapper<const kv::Key>,
                         std::less<kv::Key>>;  // NOLINT(modernize-use-transparent-functors)

  Bytes entry_size_;
  std::unordered_map<kv::Key, Record, Hash> records_;
  LruList<Entry> by_age_;
  /// Only the simulator's own short cut, from the first range on.
  std::optional<Order> in_order_;
  Bytes index_size_;
  Bytes stored_size_;
  Bytes cached_size_;
};

}  // namespace nearside::hashtable
