#pragma once

#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include "models/volume/number_map.hpp"

namespace nearside {

/// An array of numbers that takes memory only for those that were set. It is a hash table until a
/// plain array would be smaller.
class SparseTable {
 public:
  static constexpr std::uint32_t unset = std::numeric_limits<std::uint32_t>::max();

  explicit SparseTable(std::uint32_t size) : size_(size) {}

  [[nodiscard]] std::uint32_t operator[](std::uint32_t index) const {
    if (!dense_.empty()) return dense_[index];
    const auto found = sparse_.find(index);
    return found == sparse_.end() ? unset : found->second;
  }

  void set(std::uint32_t index, std::uint32_t value) {
    if (dense_.empty() && sparse_.size() >= size_ / hashing_cost) {
      dense_.assign(size_, unset);
      for (const auto& [known_index, known] : std::exchange(sparse_, Hashed()))
        dense_[known_index] = known;
    }
    (dense_.empty() ? sparse_[index] : dense_[index]) = value;
  }

 private:
  using Hashed = NumberMap<std::uint32_t, std::uint32_t>;

  /// The memory of a hashed number over that of one in an array.
  static constexpr std::uint32_t hashing_cost = 10;

  std::uint32_t size_;
  Hashed sparse_;
  std::vector<std::uint32_t> dense_;
};

}  // namespace nearside
