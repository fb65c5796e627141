#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "apps/workloads/mining/adaptive_grid.hpp"

namespace nearside {

/// One node's part in laying an adaptive grid over the points.
class GridSurvey {
 public:
  GridSurvey(const Member& member, OwnRecords& own, const Points& points,
             const GridSettings& settings)
      : member_(member), own_(own), points_(points), settings_(settings) {}

  /// The memory that it cannot do without.
  static Bytes least_memory(const Target& target, std::uint32_t dimensions,
                            std::uint32_t resolution);

  /// These each take a pass over the points, and a reduction. The histograms take several if they
  /// do not all fit the memory at once, or if outliers or a step call for other cells.
  void find_bounds(const AdaptiveGrid& grid);
  void find_bins(AdaptiveGrid& grid);

 private:
  /// A dimension whose cells may yet change.
  struct Draft {
    std::uint64_t axis = 0;
    std::vector<Count> histogram;
    std::optional<Bin> bulk;  ///< The cells to keep, if there are outliers.
    std::uint64_t may_drop_below = 0;
    std::uint64_t may_drop_above = 0;
    bool has_outliers = false;
    bool has_step = false;
  };
  using Drafts = std::vector<Draft*>;

  /// Hands `visit` the points, so few at a time that they stay in the real computer's cache while
  /// it takes one dimension after another.
  void scan(const AdaptiveGrid& grid, Bytes used, Operations each,
            const std::function<void(Share points)>& visit);
  /// Calls `take` with the cell and the value of each coordinate that lies in the drafts' cells,
  /// which are laid end to end.
  template <class Take>
  void for_each_in_cells(Share points, const Drafts& drafts, const Take& take) const;
  void bin_axes(AdaptiveGrid& grid, Share axes);
  /// Both return those that need the other next.
  Drafts count_cells(const AdaptiveGrid& grid, const Drafts& drafts);
  Drafts look_closer(const AdaptiveGrid& grid, const Drafts& drafts);
  std::vector<CellExtremes> find_extremes(const AdaptiveGrid& grid, const Drafts& drafts);
  /// False if the cells stay as they are.
  bool redraw(Draft& draft, const CellExtremes* extremes);
  /// Where the cells of each begin when they are laid end to end, and where the last ends.
  [[nodiscard]] std::vector<std::uint64_t> starts_of(const Drafts& drafts) const;
  /// How many dimensions fit the memory, with a node's own words for each cell and another's.
  [[nodiscard]] std::uint64_t axes_at_once(std::uint64_t words_per_cell) const;

  const Member& member_;
  OwnRecords& own_;
  const Points& points_;
  GridSettings settings_;
  std::vector<AxisCells> cells_;
};

}  // namespace nearside
