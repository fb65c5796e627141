#pragma once

#include <cstdint>
#include <vector>

#include "platform/core/units.hpp"

namespace nearside {

/// The distribution of any number of durations in bounded memory. The mean and the maximum are
/// exact; a percentile is a duration that occurred, at most 0.1% above the exact one.
class DurationHistogram {
 public:
  void add(Duration sample);
  void add(const DurationHistogram& other);

  [[nodiscard]] std::uint64_t count() const { return count_; }
  [[nodiscard]] double mean_seconds() const;
  /// The smallest sample that at least `fraction` of the samples do not exceed.
  [[nodiscard]] Duration percentile(double fraction) const;
  [[nodiscard]] Duration max() const { return percentile(1); }

 private:
  struct Bucket {
    std::uint64_t count = 0;
    Duration largest;
  };

  std::vector<Bucket> buckets_;
  std::uint64_t count_ = 0;
  __uint128_t sum_ = 0;
};

}  // namespace nearside
