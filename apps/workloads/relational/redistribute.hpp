#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "apps/workloads/relational/spool.hpp"

namespace nearside {

/// The members that take a share of redistributed tuples, in order of rank.
using Workers = std::vector<Team::Rank>;

/// How tuples are divided between workers.
struct Partitioning {
  std::function<std::uint64_t(const Tuple&)> worker_of;  ///< Its index among the workers.
  Operations cost;                                       ///< For each tuple.
  std::vector<double> weights;  ///< In a size-only run: how much each worker is likely to get.
};

/// Every member sends its tuples to their workers, a block in each round, and returns those that it
/// got, in a spool with the `buffer`.
Spool redistribute(Member& member, const Workers& workers, const Spool& own,
                   const Partitioning& partitioning, Bytes buffer);

/// The sum, or whatever `merge` makes, of a number that every member has.
std::uint64_t agree_on(const Member& member, std::uint64_t own,
                       std::uint64_t (*merge)(std::uint64_t, std::uint64_t));

}  // namespace nearside
