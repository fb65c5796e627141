#include "apps/workloads/relational/tuple_sort.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace nearside {
namespace {

constexpr unsigned digit_bits = 11;
constexpr std::size_t digit_values = std::size_t{1} << digit_bits;

/// Orders the tuples by the lowest digit of a number, and keeps the order of equals.
template <class NumberOf>
void sort_by_digit(std::vector<Tuple>& tuples, std::vector<Tuple>& spare,
                   const NumberOf& number_of) {
  std::array<std::size_t, digit_values> next{};
  for (const Tuple& tuple : tuples) ++next[number_of(tuple) % digit_values];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), std::size_t{0});
  for (const Tuple& tuple : tuples) spare[next[number_of(tuple) % digit_values]++] = tuple;
  tuples.swap(spare);
}

/// The leading bits that `sort_tuples` takes of each tie-breaker. They leave few tuples alike.
constexpr unsigned leading_bits = 2 * digit_bits;

bool start_alike(const Tuple& a, const Tuple& b) {
  return a.key == b.key && (a.tie_breaker() ^ b.tie_breaker()) >> (64 - leading_bits) == 0;
}

}  // namespace

void sort_tuples(std::vector<Tuple>& tuples) {
  if (tuples.size() < digit_values) {
    std::sort(tuples.begin(), tuples.end());
    return;
  }
  std::vector<Tuple> spare(tuples.size());
  for (unsigned shift = 64 - leading_bits; shift < 64; shift += digit_bits)
    sort_by_digit(tuples, spare, [shift](const Tuple& of) { return of.tie_breaker() >> shift; });

  std::uint64_t varying_bits = 0;
  for (const Tuple& tuple : tuples) varying_bits |= tuple.key ^ tuples.front().key;
  for (unsigned shift = 0; shift < 64 && varying_bits >> shift != 0; shift += digit_bits)
    sort_by_digit(tuples, spare, [shift](const Tuple& of) { return of.key >> shift; });

  for (auto first = std::adjacent_find(tuples.begin(), tuples.end(), start_alike);
       first != tuples.end();) {
    const auto end = std::find_if_not(first, tuples.end(),
                                      [&](const Tuple& next) { return start_alike(*first, next); });
    std::sort(first, end);
    first = std::adjacent_find(end, tuples.end(), start_alike);
  }
}

}  // namespace nearside
