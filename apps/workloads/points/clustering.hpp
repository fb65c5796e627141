#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "apps/datasets/vectors.hpp"
#include "platform/api/program.hpp"

namespace nearside {

/// What it takes to find a point's nearest centre, and to add the point to that cluster's sums.
Operations operations_to_assign(std::uint32_t clusters, std::uint32_t dimensions, double overhead);
/// The same for so many points, as good code does it.
Tuned tuned_to_assign(std::uint64_t points, std::uint32_t clusters, std::uint32_t dimensions,
                      DataType type);

/// The real arithmetic of k-means, from the first points as centres. Points are assigned in any
/// order, and then added up in their own, so that every placement rounds alike.
class Clustering final : public Answer {
 public:
  /// The points must outlive it.
  Clustering(const Vectors& points, std::uint32_t clusters);

  void assign(std::uint64_t point);
  /// Once every point has been assigned.
  void move_centres();

  void summarise(nlohmann::ordered_json& fields) const override;
  [[nodiscard]] std::string noun() const override { return "clusters"; }
  [[nodiscard]] Digest digest() const override;
  void write(OutputFile& file) const override;

 private:
  [[nodiscard]] std::vector<std::uint64_t> sizes() const;
  void group_centres();

  const Vectors& points_;
  Points centres_;
  /// The same in small groups, each axis by axis, so that a group's distances add up side by side.
  std::vector<double> in_groups_;
  std::vector<std::uint32_t> cluster_of_;
  std::vector<double> point_;  ///< The one that is being worked on.
};

}  // namespace nearside
