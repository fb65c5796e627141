#pragma once

#include <array>
#include <cstdint>

#include "platform/core/random.hpp"

namespace nearside {

/// A random order of the numbers below `count`, in constant memory: a Feistel network over the next
/// power of four, applied again for as long as it gives a number that is too large.
class Permutation {
 public:
  Permutation(std::uint64_t count, Random& random) : count_(count) {
    while (half_bits_ < 32 && count > std::uint64_t{1} << (2 * half_bits_)) ++half_bits_;
    for (std::uint64_t& key : keys_) key = random.below(UINT64_MAX);
  }

  /// For an `index` below the count.
  [[nodiscard]] std::uint64_t at(std::uint64_t index) const {
    std::uint64_t number = scramble(index);
    while (number >= count_) number = scramble(number);
    return number;
  }

 private:
  [[nodiscard]] std::uint64_t scramble(std::uint64_t number) const {
    std::uint64_t left = number >> half_bits_;
    std::uint64_t right = number - (left << half_bits_);
    for (const std::uint64_t key : keys_) {
      std::uint64_t hash = (right + key) * 0xbf58476d1ce4e5b9U;
      hash = (hash ^ (hash >> 29U)) * 0x94d049bb133111ebU;
      const std::uint64_t mixed = left ^ (hash >> (64 - half_bits_));
      left = right;
      right = mixed;
    }
    return (left << half_bits_) | right;
  }

  std::uint64_t count_;
  unsigned half_bits_ = 1;
  std::array<std::uint64_t, 6> keys_{};
};

}  // namespace nearside
