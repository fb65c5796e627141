#include "models/disk/seek_curve.hpp"

#include <algorithm>
#include <cmath>

namespace nearside::disk {
namespace {

// Between two random points of a unit line, the means of the distance and of its square root.
constexpr double mean_distance = 1.0 / 3;
constexpr double mean_root = 8.0 / 15;

}  // namespace

SeekCurve::SeekCurve(const SeekSpec& spec, std::uint32_t cylinders) : spec_(spec) {
  Duration highest;
  for (const Duration time : spec.times) {
    highest = std::max(highest, time);
    deepest_dip_ = std::max(deepest_dip_, highest - time);
  }
  if (!spec.shortest || !spec.average || !spec.longest) return;
  base_ = to_seconds(*spec.shortest);
  const double rise = to_seconds(*spec.longest) - base_;
  const double rise_by_root =
      (to_seconds(*spec.average) - base_ - rise * mean_distance) / (mean_root - mean_distance);
  const double span = std::max(1.0, cylinders - 2.0);
  root_ = rise_by_root / std::sqrt(span);
  slope_ = (rise - rise_by_root) / span;
}

// From a straight line to a curve that has just levelled off at the longest seek.
std::pair<Duration, Duration> SeekCurve::possible_averages(Duration shortest, Duration longest) {
  const double rise = to_seconds(longest - shortest);
  return {shortest + from_seconds(rise * mean_distance),
          shortest + from_seconds(rise * (2 * mean_root - mean_distance))};
}

Duration SeekCurve::seek_time(std::uint64_t distance) const {
  if (distance == 0) return {};
  if (!spec_.distances.empty()) return interpolate(distance);
  const auto beyond_one = static_cast<double>(distance - 1);
  return from_seconds(base_ + (root_ * std::sqrt(beyond_one)) + (slope_ * beyond_one));
}

Duration SeekCurve::least_from(std::uint64_t distance) const {
  const Duration time = seek_time(distance);
  return time - std::min(time, deepest_dip_);
}

Duration SeekCurve::positioning_time(std::uint64_t distance, bool switches_head,
                                     bool writes) const {
  const Duration time =
      std::max(seek_time(distance), switches_head ? spec_.head_switch : Duration());
  return writes && time != Duration() ? time + spec_.write_settle : time;
}

// Beyond the table, its last step goes on unless it falls.
Duration SeekCurve::interpolate(std::uint64_t distance) const {
  const std::vector<std::uint64_t>& distances = spec_.distances;
  if (distance <= distances.front() || distances.size() == 1) return spec_.times.front();
  const auto above = static_cast<std::size_t>(
      std::lower_bound(distances.begin(), distances.end() - 1, distance) - distances.begin());
  const double low = to_seconds(spec_.times[above - 1]);
  const double high = to_seconds(spec_.times[above]);
  const double share = static_cast<double>(distance - distances[above - 1]) /
                       static_cast<double>(distances[above] - distances[above - 1]);
  return from_seconds(share > 1 && high < low ? high : low + ((high - low) * share));
}

}  // namespace nearside::disk
