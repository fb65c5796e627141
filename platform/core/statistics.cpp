#include "platform/core/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace nearside {
namespace {

/// Each doubling is cut into 2^precision_bits equal buckets.
std::size_t bucket_of(Duration sample, unsigned precision_bits) {
  const auto top_bit = static_cast<unsigned>(63 - __builtin_clzll(sample.value() | 1U));
  const unsigned dropped = top_bit > precision_bits ? top_bit - precision_bits : 0;
  return (std::size_t{dropped} << precision_bits) + (sample.value() >> dropped);
}

// 0.07 * 100 is a hair above 7 in binary, and must not count as 8.
std::uint64_t rank_at(double fraction, std::uint64_t count) {
  return static_cast<std::uint64_t>(std::ceil(fraction * static_cast<double>(count) * (1 - 1e-15)));
}

}  // namespace

inline std::vector<DurationHistogram::Bucket>& DurationHistogram::doubling(
    std::size_t index) const {
  if (index >= doublings_.size()) doublings_.resize(index + 1);
  std::vector<Bucket>& buckets = doublings_[index];
  if (buckets.empty()) buckets.resize(std::size_t{1} << precision_bits_);
  return buckets;
}

void DurationHistogram::add(Duration sample) {
  ++count_;
  sum_ += sample.value();
  loose_.push_back(sample);
  if (loose_.size() >> precision_bits_ > 0) file_loose();
}

void DurationHistogram::file_loose() const {
  const unsigned bits = precision_bits_;
  std::size_t first = 0;  // Of the last doubling, which most are in again.
  Bucket* buckets = nullptr;
  for (const Duration sample : loose_) {
    const std::size_t index = bucket_of(sample, bits);
    if (buckets == nullptr || (index - first) >> bits != 0) {
      first = index >> bits << bits;
      buckets = doubling(index >> bits).data();
    }
    Bucket& bucket = buckets[index - first];
    ++bucket.count;
    bucket.largest = std::max(bucket.largest, sample);
  }
  loose_.clear();
}

void DurationHistogram::add(const DurationHistogram& other) {
  for (std::size_t power = 0; power < other.doublings_.size(); ++power) {
    const std::vector<Bucket>& added = other.doublings_[power];
    if (added.empty()) continue;
    std::vector<Bucket>& buckets = doubling(power);
    for (std::size_t index = 0; index < added.size(); ++index) {
      buckets[index].count += added[index].count;
      buckets[index].largest = std::max(buckets[index].largest, added[index].largest);
    }
  }
  loose_.insert(loose_.end(), other.loose_.begin(), other.loose_.end());
  if (loose_.size() >> precision_bits_ > 0) file_loose();
  count_ += other.count_;
  sum_ += other.sum_;
}

void DurationHistogram::add(const DurationHistogram& other, double times) {
  if (other.count_ == 0) return;
  DurationHistogram scaled = other;
  scaled.file_loose();
  scaled.count_ = 0;
  for (std::vector<Bucket>& buckets : scaled.doublings_) {
    for (Bucket& bucket : buckets) {
      bucket.count =
          static_cast<std::uint64_t>(std::round(static_cast<double>(bucket.count) * times));
      if (bucket.count == 0) bucket = {};
      scaled.count_ += bucket.count;
    }
  }
  scaled.sum_ = other.sum_ / other.count_ * scaled.count_;
  add(scaled);
}

DurationHistogram DurationHistogram::since(const DurationHistogram& earlier) const {
  DurationHistogram later = *this;
  later.file_loose();
  earlier.file_loose();
  for (std::size_t power = 0; power < earlier.doublings_.size(); ++power) {
    const std::vector<Bucket>& old = earlier.doublings_[power];
    for (std::size_t index = 0; index < old.size(); ++index)
      later.doublings_[power][index].count -= old[index].count;
  }
  later.count_ -= earlier.count_;
  later.sum_ -= earlier.sum_;
  return later;
}

double DurationHistogram::mean_seconds() const {
  if (count_ == 0) return 0;
  return static_cast<double>(sum_) / static_cast<double>(count_) / picoseconds_per_second;
}

template <class Visit>
void DurationHistogram::visit_buckets(Visit visit) const {
  if (!doublings_.empty()) file_loose();
  for (const std::vector<Bucket>& buckets : doublings_) {
    for (const Bucket& bucket : buckets) {
      if (bucket.count > 0) visit(bucket);
    }
  }
  if (!std::is_sorted(loose_.begin(), loose_.end())) std::sort(loose_.begin(), loose_.end());
  for (std::size_t first = 0, end = 1; end <= loose_.size(); ++end) {
    if (end < loose_.size() &&
        bucket_of(loose_[end], precision_bits_) == bucket_of(loose_[first], precision_bits_))
      continue;
    visit(Bucket{end - first, loose_[end - 1]});
    first = end;
  }
}

std::vector<Duration> DurationHistogram::percentiles(const std::vector<double>& fractions) const {
  std::vector<std::uint64_t> ranks;
  ranks.reserve(fractions.size());
  for (const double fraction : fractions) ranks.push_back(rank_at(fraction, count_));
  std::vector<Duration> found;
  found.reserve(ranks.size());
  std::uint64_t seen = 0;
  visit_buckets([&](const Bucket& bucket) {
    seen += bucket.count;
    while (found.size() < ranks.size() && seen >= ranks[found.size()])
      found.push_back(bucket.largest);
  });
  found.resize(ranks.size());
  return found;
}

Duration DurationHistogram::percentile(double fraction) const {
  return percentiles({fraction}).front();
}

std::vector<Duration> DurationHistogram::percentiles() const {
  constexpr std::size_t steps = 100;
  std::vector<double> fractions;
  for (std::size_t step = 0; count_ > 0 && step <= steps; ++step)
    fractions.push_back(static_cast<double>(step) / steps);
  return percentiles(fractions);
}

}  // namespace nearside
