#pragma once

#include <tsl/robin_map.h>

#include <cstddef>
#include <cstdint>

namespace nearside {

/// The table takes the low bits of a hash, in which the addresses of a strided load do not differ.
struct NumberHash {
  std::size_t operator()(std::uint64_t number) const {
    const std::uint64_t product = number * 0x9e3779b97f4a7c15U;
    return product ^ (product >> 32U);
  }
};

/// A hash table in one array, for what is looked up at each request. Unlike std::unordered_map, it
/// moves its entries when one is added or erased.
template <class Number, class Value>
using NumberMap = tsl::robin_map<Number, Value, NumberHash>;

}  // namespace nearside
