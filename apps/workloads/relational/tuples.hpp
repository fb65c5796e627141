#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "apps/workloads/member.hpp"
#include "apps/workloads/random_deal.hpp"

namespace nearside {

/// What the primitives need of a row on its way through a plan. Its other columns are charged for,
/// but stay in the table, where `row` finds them.
struct Tuple {
  std::uint64_t key = 0;
  std::uint64_t row = 0;

  /// Ties are broken by the row, so that a frequent key can be divided between buckets. Rows are
  /// scrambled for that, or else each node would send to just a few, and the others would wait.
  [[nodiscard]] std::uint64_t tie_breaker() const { return row * 0x9e3779b97f4a7c15U; }

  friend bool operator<(const Tuple& a, const Tuple& b) {
    return a.key != b.key ? a.key < b.key : a.tie_breaker() < b.tie_breaker();
  }
};

/// Some tuples or, in a size-only run, just their number.
struct Tuples {
  std::uint64_t count = 0;
  std::vector<Tuple> real;

  [[nodiscard]] bool is_real() const { return real.size() == count; }

  void add(Tuple tuple) {
    real.push_back(tuple);
    ++count;
  }
  void add(const Tuples& more) {
    real.insert(real.end(), more.real.begin(), more.real.end());
    count += more.count;
  }
  [[nodiscard]] Tuples part(Share share) const {
    if (!is_real()) return {share.count, {}};
    return {share.count, {real.data() + share.first, real.data() + share.end()}};
  }

  /// Into the deal's parts, by what `choose` says, or by the deal if there is only their number.
  template <class Choose>
  [[nodiscard]] std::vector<Tuples> split(RandomDeal& deal, const Choose& choose) const {
    std::vector<Tuples> split;
    for (const std::uint64_t part : deal.counts(count - real.size())) split.push_back({part, {}});
    for (const Tuple& tuple : real) split[choose(tuple)].add(tuple);
    return split;
  }
};

/// The next step of a plan. It may use the context.
using TupleSink = std::function<void(const Tuples&)>;
/// One within a stream: it has no Context, and says what it costs.
using TupleStep = std::function<Work(const Tuples&)>;

/// A plan divides a node's memory into this many equal buffers, each of a page at least.
constexpr std::uint64_t buffers_in_memory = 4;

inline Bytes buffer_size(const Member& member) {
  return Bytes(member.memory().value() / buffers_in_memory);
}

/// The operations that copy a tuple of this size: a load and a store for each word.
inline double operations_to_copy(const Member& member, Bytes tuple) {
  return 2.0 * static_cast<double>(units_to_hold(tuple, member.target().words(1)));
}

}  // namespace nearside
