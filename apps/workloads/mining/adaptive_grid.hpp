#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "apps/workloads/mining/axis_cells.hpp"
#include "apps/workloads/mining/bins.hpp"
#include "apps/workloads/mining/criterion.hpp"
#include "apps/workloads/mining/records.hpp"
#include "apps/workloads/points/point_workload.hpp"
#include "platform/core/parameters.hpp"

namespace nearside {

struct GridSettings {
  std::uint32_t resolution = 0;
  double tolerance = 0;
  double density = 0;
  double outliers = 0;

  void declare(Parameters& keys);
};

/// A bin with more points than its width would give it by the factor `density`.
struct DenseBin {
  static constexpr std::uint64_t words = 3;

  AxisRange range;
  Bin bin;
  double width = 0;  ///< As a share of its dimension.
};

/// Points, seen as sets of the dense bins that they fall in. A set of bins is a cell of a subspace.
/// It can be dense only if its projections are, so dense cells are found as frequent itemsets are.
class AdaptiveGrid final : public Records, public Criterion {
 public:
  AdaptiveGrid(const PointData& data, const GridSettings& settings)
      : Records(data.count, data.points.count()), data_(data), settings_(settings) {}

  /// The dimensions are added in order.
  void add_axis(const AxisCells& cells, const std::vector<Count>& histogram);
  [[nodiscard]] std::uint32_t axes() const { return axes_; }

  /// Where the data may mislead the search, and which key to change.
  [[nodiscard]] const std::vector<std::string>& doubts() const { return doubts_; }

  /// By item.
  [[nodiscard]] const std::vector<DenseBin>& dense_bins() const { return dense_bins_; }

  [[nodiscard]] std::uint64_t items() const override { return dense_bins_.size(); }
  [[nodiscard]] bool are_compatible(Item a, Item b) const override {
    return dense_bins_[a].range.axis != dense_bins_[b].range.axis;
  }
  [[nodiscard]] bool is_frequent(ItemSpan cell, Count count,
                                 const std::vector<FrequentLevel>& levels) const override;
  [[nodiscard]] std::uint64_t steps_to_judge(
      std::uint32_t width, const std::vector<FrequentLevel>& levels) const override {
    return std::uint64_t{width} * levels[width - 2].itemsets.search_steps();
  }

  ItemSpan items_of(std::uint64_t record, std::vector<Item>& scratch) const override;
  [[nodiscard]] bool are_much_alike() const override { return true; }
  [[nodiscard]] Operations cost_of_items() const override { return cost_of_items_; }

 private:
  /// A dimension that has dense bins.
  struct DenseAxis {
    std::uint32_t axis = 0;
    AxisCells cells;
    std::vector<Item>
        item_of_cell;  ///< Quicker here than the bisection that a node is charged for.
  };

  static constexpr Item sparse = UINT32_MAX;

  void note_doubts(const std::vector<Count>& histogram, const std::vector<Bin>& hills);
  /// The most points that a bin of this share of its dimension can have without being dense.
  [[nodiscard]] double limit_for(double width) const {
    return settings_.density * static_cast<double>(made()) * width;
  }
  [[nodiscard]] std::uint64_t words_before(std::uint64_t record) const override {
    return record * data_.words_per_point();
  }

  const PointData& data_;
  GridSettings settings_;
  std::uint32_t axes_ = 0;
  std::vector<DenseAxis> dense_axes_;
  std::vector<DenseBin> dense_bins_;
  Operations cost_of_items_;
  std::vector<std::string> doubts_;
};

}  // namespace nearside
