#include "apps/workloads/random_deal.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace nearside {

RandomDeal::RandomDeal(const std::vector<double>& weights, std::uint64_t seed)
    : ends_(weights.size()), random_(seed) {
  std::partial_sum(weights.begin(), weights.end(), ends_.begin());
}

std::vector<std::uint64_t> RandomDeal::counts(std::uint64_t items) {
  // With fewer for each part, a binomial distribution is far from a normal one.
  constexpr std::uint64_t least_for_bell = 8;
  std::vector<std::uint64_t> all(parts());
  std::size_t part = 0;
  double begin = 0;
  for (; part + 1 < parts() && items >= least_for_bell * (parts() - part); begin = ends_[part++]) {
    const double chance = (ends_[part] - begin) / (ends_.back() - begin);
    const double mean = static_cast<double>(items) * chance;
    const double drawn = std::round(mean + (std::sqrt(mean * (1 - chance)) * random_.bell()));
    all[part] = std::min(static_cast<std::uint64_t>(std::max(drawn, 0.0)), items);
    items -= all[part];
  }
  if (part + 1 == parts()) {
    all.back() = items;
    return all;
  }
  for (; items > 0; --items) {
    const double place = begin + ((ends_.back() - begin) * random_.fraction());
    ++all[static_cast<std::size_t>(std::upper_bound(ends_.begin(), ends_.end() - 1, place) -
                                   ends_.begin())];
  }
  return all;
}

}  // namespace nearside
