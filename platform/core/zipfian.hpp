#pragma once

#include <cstdint>

namespace nearside {

/// Ranks from 0, where rank r has the weight 1 / (r + 1)^skew. The method is that of Gray et al.,
/// which YCSB and fio use: exact for the first two ranks, and close for the rest.
class Zipfian {
 public:
  /// The skew must not be 1. The total weight is that of at most `most_weighed` ranks.
  Zipfian(std::uint64_t ranks, double skew, std::uint64_t most_weighed = UINT64_MAX);

  /// Takes more ranks.
  void extend_to(std::uint64_t ranks);
  /// For a `fraction` that is uniform in [0, 1).
  [[nodiscard]] std::uint64_t rank_at(double fraction) const;
  [[nodiscard]] double total_weight() const { return total_weight_; }

 private:
  [[nodiscard]] double weight_of(std::uint64_t rank) const;

  double skew_;
  double second_weight_;
  std::uint64_t most_weighed_;
  std::uint64_t ranks_ = 0;
  std::uint64_t weighed_ = 0;
  double total_weight_ = 0;
  double slope_ = 0;
};

}  // namespace nearside
