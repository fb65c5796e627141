#include "apps/software/kv/lsm/levels.hpp"

#include <algorithm>

namespace nearside::lsm {

Bytes size_of(const Tables& tables) {
  Bytes total;
  for (const TableHandle& table : tables) total += table->size;
  return total;
}

void Levels::add(std::size_t level, const TableHandle& table) {
  sizes_[level] += table->size;
  if (level == 0) {
    level0_.insert(level0_.begin(), table);
  } else {
    sorted_[level].emplace(table->largest(), table);
  }
}

void Levels::remove(std::size_t level, const TableHandle& table) {
  sizes_[level] -= table->size;
  if (level == 0) {
    level0_.erase(std::find(level0_.begin(), level0_.end(), table));
  } else {
    sorted_[level].erase(table->largest());
  }
}

Tables Levels::overlapping(std::size_t level, const kv::Key& first, const kv::Key& last) const {
  Tables found;
  if (level == 0) {
    for (const TableHandle& table : level0_) {
      if (table->overlaps(first, last)) found.push_back(table);
    }
  } else if (level < count()) {
    for (auto next = sorted_[level].lower_bound(first);
         next != sorted_[level].end() && next->second->smallest() <= last; ++next) {
      found.push_back(next->second);
    }
  }
  return found;
}

const TableHandle* Levels::spanning(std::size_t level, const kv::Key& key) const {
  const auto found = sorted_[level].lower_bound(key);
  return found != sorted_[level].end() && found->second->smallest() <= key ? &found->second
                                                                           : nullptr;
}

double limit_of_level(const StoreSpec& spec, std::size_t level) {
  auto limit = static_cast<double>(spec.level1_size.value());
  for (; level > 1; --level) limit *= spec.level_ratio;
  return limit;
}

}  // namespace nearside::lsm
