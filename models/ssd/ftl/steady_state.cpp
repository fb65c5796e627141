#include "models/ssd/ftl/steady_state.hpp"

#include <algorithm>
#include <cmath>

// The mean-field model of B. Van Houdt, "A mean field model for a class of garbage collection
// algorithms in flash-based solid state drives", SIGMETRICS 2013. Let w(i) be the share of blocks
// with at least i valid units. Overwrites take blocks from i to i - 1 as often as collection takes
// one from below i and refills it:
//
//     i (w(i) - w(i + 1)) = rate (1 - w(i)^d)
//
// for d choices. Greedy is the limit for large d. So, under uniform writes, is cost-benefit.
namespace nearside {
namespace {

/// By squaring, which unlike std::pow gives the same bits with every library.
double power(double base, std::uint32_t exponent) {
  double result = 1;
  for (; exponent > 0; exponent /= 2, base *= base) {
    if (exponent % 2 == 1) result *= base;
  }
  return result;
}

/// w(i) from `fuller`, which is w(i + 1), and `step`, which is rate / i.
double share_at_least(double fuller, double step, const CollectionSpec& collection) {
  double share = std::min(1.0, fuller + step);
  if (collection.policy != VictimPolicy::d_choice) return share;
  // Newton's method, which on this convex equation comes down to the root from above.
  const std::uint32_t d = collection.choices;
  double change = 1;
  while (change > 1e-12) {
    const double slope = step * power(share, d - 1);
    change = (share - fuller - step + (slope * share)) / (1 + (slope * d));
    share -= change;
  }
  return share;
}

std::vector<BlockRun> runs_at(double rate, std::uint32_t blocks, std::uint32_t slots,
                              const CollectionSpec& collection) {
  std::vector<BlockRun> runs;
  double share = 0;
  std::uint32_t counted = 0;
  for (std::uint32_t valid = slots; valid > 0 && counted < blocks; --valid) {
    share = share_at_least(share, rate / valid, collection);
    const auto reached = static_cast<std::uint32_t>(std::lround(share * blocks));
    if (reached > counted) runs.push_back({reached - counted, valid});
    counted = std::max(counted, reached);
  }
  if (counted < blocks) runs.push_back({blocks - counted, 0});
  std::reverse(runs.begin(), runs.end());
  return runs;
}

std::uint64_t units_held(const std::vector<BlockRun>& runs) {
  std::uint64_t total = 0;
  for (const BlockRun& run : runs) total += std::uint64_t{run.blocks} * run.valid;
  return total;
}

}  // namespace

std::vector<BlockRun> steady_occupancy(std::uint32_t blocks, std::uint32_t slots,
                                       std::uint32_t units, const CollectionSpec& collection) {
  const auto is_enough = [&](double rate) {
    return units_held(runs_at(rate, blocks, slots, collection)) >= units;
  };
  double low = 0;
  double high = 1;
  while (!is_enough(high)) high *= 2;
  for (int halvings = 0; halvings < 32; ++halvings) {
    const double middle = (low + high) / 2;
    (is_enough(middle) ? high : low) = middle;
  }
  return runs_at(high, blocks, slots, collection);
}

}  // namespace nearside
