#pragma once

#include <cstdint>
#include <vector>

#include "apps/datasets/points.hpp"
#include "platform/api/program.hpp"

namespace nearside {

struct Neighbour {
  double squared_distance = 0;
  std::uint64_t point = 0;

  /// Of two at the same distance, the earlier point is nearer.
  friend bool operator<(const Neighbour& a, const Neighbour& b) {
    return a.squared_distance != b.squared_distance ? a.squared_distance < b.squared_distance
                                                    : a.point < b.point;
  }
};

/// The k nearest of the points offered so far.
class NearestSoFar {
 public:
  explicit NearestSoFar(std::uint32_t k) : k_(k) {}

  /// Whether it is one of them.
  bool offer(const Neighbour& candidate);
  void merge(const NearestSoFar& other);
  /// Nearest first.
  [[nodiscard]] std::vector<Neighbour> sorted() const;

 private:
  std::uint32_t k_;
  std::vector<Neighbour> heap_;  ///< The farthest on top.
};

/// The neighbours of each query, and the class that they vote for.
class NeighboursAnswer final : public Answer {
 public:
  explicit NeighboursAnswer(const Points& points) : points_(points) {}

  std::vector<std::vector<Neighbour>> by_query;

  /// Describes the first query.
  void summarise(nlohmann::ordered_json& fields) const override;
  [[nodiscard]] std::string noun() const override { return "neighbours"; }
  [[nodiscard]] Digest digest() const override;
  void write(OutputFile& file) const override;

 private:
  /// Of classes with equal votes, that of the nearest neighbour.
  [[nodiscard]] const std::string& majority_class(const std::vector<Neighbour>& neighbours) const;

  const Points& points_;
};

}  // namespace nearside
