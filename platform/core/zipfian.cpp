#include "platform/core/zipfian.hpp"

#include <algorithm>
#include <cmath>

namespace nearside {

Zipfian::Zipfian(std::uint64_t ranks, double skew, std::uint64_t most_weighed)
    : skew_(skew), second_weight_(weight_of(1)), most_weighed_(most_weighed) {
  extend_to(ranks);
}

double Zipfian::weight_of(std::uint64_t rank) const {
  return std::pow(static_cast<double>(rank + 1), -skew_);
}

void Zipfian::extend_to(std::uint64_t ranks) {
  // From here on, an integral gives the sum of weights to 10 digits.
  constexpr std::uint64_t summed_ranks = 10'000;
  if (ranks == ranks_) return;
  ranks_ = ranks;
  const std::uint64_t to_weigh = std::min(ranks, most_weighed_);
  for (; weighed_ < std::min(to_weigh, summed_ranks); ++weighed_)
    total_weight_ += weight_of(weighed_);
  const auto integral = [this](std::uint64_t end) {
    return std::pow(static_cast<double>(end) + 0.5, 1 - skew_) / (1 - skew_);
  };
  total_weight_ += integral(to_weigh) - integral(weighed_);
  weighed_ = to_weigh;
  if (ranks <= 2) return;
  slope_ = (1 - std::pow(2 / static_cast<double>(ranks), 1 - skew_)) /
           (1 - ((1 + second_weight_) / total_weight_));
}

std::uint64_t Zipfian::rank_at(double fraction) const {
  const double weight = fraction * total_weight_;
  if (weight < 1) return 0;
  if (weight < 1 + second_weight_) return 1;
  const double share = std::pow(1 - (slope_ * (1 - fraction)), 1 / (1 - skew_));
  return std::min(static_cast<std::uint64_t>(static_cast<double>(ranks_) * share), ranks_ - 1);
}

}  // namespace nearside
