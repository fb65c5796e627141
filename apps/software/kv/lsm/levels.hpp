#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include "apps/software/kv/lsm/table.hpp"

namespace nearside::lsm {

using Tables = std::vector<TableHandle>;

Bytes size_of(const Tables& tables);

/// The tables of a store. Those of level 0 can overlap, and those of any other cannot.
class Levels {
 public:
  /// By their largest keys.
  using Sorted = std::map<kv::Key, TableHandle>;

  explicit Levels(std::size_t count) : sorted_(count), sizes_(count) {}

  void add(std::size_t level, const TableHandle& table);
  void remove(std::size_t level, const TableHandle& table);

  [[nodiscard]] std::size_t count() const { return sizes_.size(); }
  [[nodiscard]] Bytes size(std::size_t level) const { return sizes_[level]; }
  [[nodiscard]] std::size_t files(std::size_t level) const {
    return level == 0 ? level0_.size() : sorted_[level].size();
  }

  /// The newest first.
  [[nodiscard]] const Tables& level0() const { return level0_; }
  /// From level 1 on.
  [[nodiscard]] const Sorted& sorted(std::size_t level) const { return sorted_[level]; }
  /// In the order of `level0` or `sorted`. None for a level past the last.
  [[nodiscard]] Tables overlapping(std::size_t level, const kv::Key& first,
                                   const kv::Key& last) const;
  /// From level 1 on: the table whose keys span this one, or null.
  [[nodiscard]] const TableHandle* spanning(std::size_t level, const kv::Key& key) const;

 private:
  Tables level0_;
  std::vector<Sorted> sorted_;
  std::vector<Bytes> sizes_;
};

/// The size from which a level other than 0 is compacted.
double limit_of_level(const StoreSpec& spec, std::size_t level);

}  // namespace nearside::lsm
