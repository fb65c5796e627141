#include "apps/workloads/points/clustering.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>

#include "apps/workloads/points/distance_costs.hpp"

namespace nearside {
namespace {

constexpr std::size_t centres_at_once = 4;
constexpr double infinity = std::numeric_limits<double>::infinity();

}  // namespace

// For each centre: load, subtract, square and add each coordinate, then compare. Then add the
// point to its cluster's sums and count.
Operations operations_to_assign(std::uint32_t clusters, std::uint32_t dimensions, double overhead) {
  const double axes = dimensions;
  return {(clusters * 2.0 * axes) + axes + 1, clusters * axes, clusters * (axes + 1), overhead};
}

Tuned tuned_to_assign(std::uint64_t points, std::uint32_t clusters, std::uint32_t dimensions,
                      DataType type) {
  // The nth centre is the nearest so far with a chance of 1 in n, and that comes as a surprise.
  const double surprises = std::log(clusters);
  // The point then goes into the sums that its label picks.
  const Tuned each(type, {{Effort::add, (2.0 * clusters) + 2},
                          {Effort::other, (4.0 * clusters) + 40},
                          {Effort::branch, 2 * surprises},
                          {Effort::chained_access, 2},
                          {Effort::vector, 2.0 * dimensions}});
  return tuned_distances(points, clusters, dimensions, type) + (each * static_cast<double>(points));
}

Clustering::Clustering(const Vectors& points, std::uint32_t clusters)
    : points_(points),
      centres_(points.first(clusters)),
      cluster_of_(points.count()),
      point_(points.dimensions()) {
  group_centres();
}

// The last group is filled up with centres that are infinitely far away.
void Clustering::group_centres() {
  in_groups_.clear();
  for (std::uint64_t first = 0; first < centres_.count(); first += centres_at_once) {
    for (std::size_t axis = 0; axis < point_.size(); ++axis) {
      for (std::uint64_t centre = first; centre < first + centres_at_once; ++centre)
        in_groups_.push_back(centre < centres_.count() ? centres_.at(centre)[axis] : infinity);
    }
  }
}

void Clustering::assign(std::uint64_t point) {
  points_.copy(point, point_.data());
  double least = infinity;
  std::uint32_t nearest = 0;
  std::uint32_t cluster = 0;
  for (auto next = in_groups_.begin(); next != in_groups_.end();) {
    std::array<double, centres_at_once> distances{};
    for (const double coordinate : point_) {
      for (double& distance : distances) {
        const double gap = *next++ - coordinate;
        distance += gap * gap;
      }
    }
    for (const double distance : distances) {
      // A branch would often be mispredicted.
      nearest = std::max(nearest, cluster++ * static_cast<std::uint32_t>(distance < least));
      least = std::min(least, distance);
    }
  }
  cluster_of_[point] = nearest;
}

void Clustering::move_centres() {
  const std::size_t dimensions = points_.dimensions();
  std::vector<double> sums(centres_.coordinates.size());
  for (std::uint64_t point = 0; point < cluster_of_.size(); ++point) {
    points_.copy(point, point_.data());
    for (std::size_t axis = 0; axis < dimensions; ++axis)
      sums[(cluster_of_[point] * dimensions) + axis] += point_[axis];
  }
  const std::vector<std::uint64_t> members = sizes();
  for (std::size_t cluster = 0; cluster < members.size(); ++cluster) {
    if (members[cluster] == 0) continue;
    for (std::size_t i = cluster * dimensions; i < (cluster + 1) * dimensions; ++i)
      centres_.coordinates[i] = sums[i] / static_cast<double>(members[cluster]);
  }
  group_centres();
}

void Clustering::summarise(nlohmann::ordered_json& fields) const {
  double inertia = 0;
  std::vector<double> coordinates(points_.dimensions());
  for (std::uint64_t point = 0; point < cluster_of_.size(); ++point) {
    points_.copy(point, coordinates.data());
    inertia += centres_.squared_distance(cluster_of_[point], coordinates.data());
  }
  fields["inertia"] = inertia;
}

Digest Clustering::digest() const {
  return Digest().add(centres_.coordinates).add(cluster_of_);
}

void Clustering::write(OutputFile& file) const {
  file.write("cluster,points");
  for (std::uint32_t axis = 1; axis <= centres_.dimensions; ++axis)
    file.write(fmt::format(",x{}", axis));
  const std::vector<std::uint64_t> members = sizes();
  for (std::uint64_t cluster = 0; cluster < members.size(); ++cluster) {
    file.write(fmt::format("\n{},{},{}", cluster + 1, members[cluster],
                           fmt::join(centres_.at(cluster), centres_.at(cluster + 1), ",")));
  }
  file.write("\n");
}

std::vector<std::uint64_t> Clustering::sizes() const {
  std::vector<std::uint64_t> members(centres_.count());
  for (const std::uint32_t cluster : cluster_of_) ++members[cluster];
  return members;
}

}  // namespace nearside
