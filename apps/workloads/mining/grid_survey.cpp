#include "apps/workloads/mining/grid_survey.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>
#include <utility>

#include "apps/workloads/mining/level_counter.hpp"

namespace nearside {

// Two pages to read into, a point that straddles them, and the node's own bounds and histogram with
// another node's.
Bytes GridSurvey::least_memory(const Target& target, std::uint32_t dimensions,
                               std::uint32_t resolution) {
  return target.pages(2) + target.words(dimensions) +
         target.words((AxisBounds::words * dimensions) + resolution) * 2;
}

// The first node surveys all of a sample, once.
void GridSurvey::scan(const AdaptiveGrid& grid, Bytes used, Operations each,
                      const std::function<void(Share points)>& visit) {
  const auto visit_all = [&](Share some) {
    constexpr std::uint64_t at_once = 128;
    for (std::uint64_t first = some.first; first < some.end(); first += at_once)
      visit({first, std::min(at_once, some.end() - first)});
  };
  if (grid.is_sample() && member_.team().rank() == 0) visit_all({0, grid.made()});
  each.overhead = member_.target().overhead();
  own_.start_pass(member_.memory() - used);
  own_.scan([&](Share some) {
    if (!grid.is_sample()) visit_all(some);
    return work_on(some.count, each, member_.target().words(grid.words_of(some)));
  });
}

template <class Take>
void GridSurvey::for_each_in_cells(Share points, const Drafts& drafts, const Take& take) const {
  std::uint64_t start = 0;
  for (const Draft* draft : drafts) {
    const AxisCells cells = cells_[draft->axis];
    for (std::uint64_t point = points.first; point < points.end(); ++point) {
      const double value = points_.at(point)[draft->axis];
      if (cells.holds(value)) take(start + cells.cell_of(value), value);
    }
    start += cells.size();
  }
}

void GridSurvey::find_bounds(const AdaptiveGrid& grid) {
  using CellBounds = std::vector<AxisBounds>;
  const Target& target = member_.target();
  CellBounds bounds(points_.dimensions);
  // Load each coordinate, compare it with both bounds, and scale and round it.
  const double dimensions = points_.dimensions;
  scan(grid, least_memory(target, points_.dimensions, 0), {0, dimensions, 5 * dimensions},
       [&](Share some) {
         const double* value = points_.at(some.first);
         for (std::uint64_t point = 0; point < some.count; ++point) {
           for (AxisBounds& axis : bounds) axis.add(*value++);
         }
       });
  Parcel parcel{target.words(AxisBounds::words * bounds.size()), std::move(bounds)};
  member_.team().all_reduce(parcel, [](Parcel& own, const Parcel& other) {
    auto& all = std::any_cast<CellBounds&>(own.content);
    for (std::size_t axis = 0; axis < all.size(); ++axis)
      all[axis].merge(std::any_cast<const CellBounds&>(other.content)[axis]);
    return work_on(AxisBounds::words * all.size(), {0, 0, 3}, own.size * 3);
  });
  for (const AxisBounds& axis : std::any_cast<const CellBounds&>(parcel.content))
    cells_.emplace_back(axis, settings_.resolution);
}

std::uint64_t GridSurvey::axes_at_once(std::uint64_t words_per_cell) const {
  const Target& target = member_.target();
  const Bytes free = member_.memory() - least_memory(target, points_.dimensions, 0);
  return target.words_in(free) / 2 / words_per_cell / settings_.resolution;
}

std::vector<std::uint64_t> GridSurvey::starts_of(const Drafts& drafts) const {
  std::vector<std::uint64_t> start{0};
  for (const Draft* draft : drafts) start.push_back(start.back() + cells_[draft->axis].size());
  return start;
}

void GridSurvey::find_bins(AdaptiveGrid& grid) {
  const std::uint64_t batches = (points_.dimensions + axes_at_once(1) - 1) / axes_at_once(1);
  for (std::uint64_t batch = 0; batch < batches; ++batch)
    bin_axes(grid, share_of(points_.dimensions, batch, batches));
}

// Every choice rests on sums and extremes over all nodes, so all make the same, however many there
// are. It ends because a dimension takes a step once, and otherwise narrows and loses outliers.
void GridSurvey::bin_axes(AdaptiveGrid& grid, Share axes) {
  // Among a handful of points, none is an outlier.
  constexpr std::uint64_t handful = 20;
  const double share = grid.made() < handful ? 0 : settings_.outliers;
  const auto outliers =
      static_cast<std::uint64_t>(std::ceil(share * static_cast<double>(grid.made())));
  std::vector<Draft> drafts(axes.count, {0, {}, {}, outliers, outliers});
  Drafts open;
  for (Draft& draft : drafts) {
    draft.axis = axes.first + open.size();
    open.push_back(&draft);
  }
  while (!open.empty()) open = look_closer(grid, count_cells(grid, open));
  // Every node finds the same bins, so the simulator keeps those of the first to get here.
  for (const Draft& draft : drafts) {
    if (grid.axes() == draft.axis) grid.add_axis(cells_[draft.axis], draft.histogram);
  }
}

// A node bins each histogram at once, so that it need not keep it.
GridSurvey::Drafts GridSurvey::count_cells(const AdaptiveGrid& grid, const Drafts& drafts) {
  const Target& target = member_.target();
  const std::vector<std::uint64_t> start = starts_of(drafts);
  std::vector<Count> counts(start.back());
  // Load each coordinate, shift, scale and round it, and raise its cell's count. Where there are
  // outliers, compare it with both bounds first.
  const auto dimensions = static_cast<double>(drafts.size());
  const auto narrowed = static_cast<double>(std::count_if(
      drafts.begin(), drafts.end(), [](const Draft* draft) { return draft->has_outliers; }));
  scan(grid, least_memory(target, points_.dimensions, 0) + target.words(start.back()) * 2,
       {2 * dimensions, dimensions, (4 * dimensions) + (2 * narrowed)}, [&](Share some) {
         for_each_in_cells(some, drafts, [&counts](std::uint64_t cell, double) { ++counts[cell]; });
       });
  const auto sums = sum_counts(member_.team(), target, std::move(counts), start.back());
  Drafts doubtful;
  for (std::size_t i = 0; i < drafts.size(); ++i) {
    Draft& draft = *drafts[i];
    draft.histogram.assign(sums->data() + start[i], sums->data() + start[i + 1]);
    if (draft.has_step) continue;
    draft.bulk = without_outliers(draft.histogram, draft.may_drop_below, draft.may_drop_above);
    if (draft.bulk || is_comb(draft.histogram)) doubtful.push_back(&draft);
  }
  Operations each = cost_of_binning;
  each.adds += cost_of_checking_shape.adds;
  each.multiplies += cost_of_checking_shape.multiplies;
  each.others += cost_of_checking_shape.others;
  Work binning = work_on(start.back(), each, {});
  binning.parallelism = drafts.size();
  member_.context().compute(binning);
  return doubtful;
}

GridSurvey::Drafts GridSurvey::look_closer(const AdaptiveGrid& grid, const Drafts& drafts) {
  if (drafts.empty()) return {};
  const Target& target = member_.target();
  target.check_memory(
      "the extremes of one dimension's cells",
      least_memory(target, points_.dimensions, CellExtremes::words * settings_.resolution),
      target.placement(), "lower workload.resolution");
  const std::uint64_t at_once = axes_at_once(CellExtremes::words);
  Drafts redrawn;
  for (std::size_t first = 0; first < drafts.size(); first += at_once) {
    const Drafts some(drafts.data() + first,
                      drafts.data() + std::min(first + at_once, drafts.size()));
    const std::vector<std::uint64_t> start = starts_of(some);
    const std::vector<CellExtremes> extremes = find_extremes(grid, some);
    for (std::size_t i = 0; i < some.size(); ++i) {
      if (redraw(*some[i], &extremes[start[i]])) redrawn.push_back(some[i]);
    }
    Work redrawing = work_on(start.back(), cost_of_finding_step, {});
    redrawing.parallelism = some.size();
    member_.context().compute(redrawing);
  }
  return redrawn;
}

std::vector<CellExtremes> GridSurvey::find_extremes(const AdaptiveGrid& grid,
                                                    const Drafts& drafts) {
  using Extremes = std::vector<CellExtremes>;
  const Target& target = member_.target();
  const std::vector<std::uint64_t> start = starts_of(drafts);
  const Bytes size = target.words(CellExtremes::words * start.back());
  Extremes extremes(start.back());
  // Find each coordinate's cell as for a histogram, and compare it with both extremes.
  const auto dimensions = static_cast<double>(drafts.size());
  scan(grid, least_memory(target, points_.dimensions, 0) + size * 2,
       {dimensions, dimensions, 9 * dimensions}, [&](Share some) {
         for_each_in_cells(some, drafts, [&extremes](std::uint64_t cell, double value) {
           extremes[cell].merge({value, value});
         });
       });
  Parcel parcel{size, std::move(extremes)};
  member_.team().all_reduce(parcel, [](Parcel& own, const Parcel& other) {
    auto& all = std::any_cast<Extremes&>(own.content);
    const auto& more = std::any_cast<const Extremes&>(other.content);
    for (std::size_t cell = 0; cell < all.size(); ++cell) all[cell].merge(more[cell]);
    return work_on(CellExtremes::words * all.size(), {0, 0, 3}, own.size * 3);
  });
  return std::any_cast<Extremes>(std::move(parcel.content));
}

// Outliers go first, because they need not be on the step, and leave too few cells to see it.
bool GridSurvey::redraw(Draft& draft, const CellExtremes* extremes) {
  AxisCells& cells = cells_[draft.axis];
  if (const std::optional<Bin> bulk = draft.bulk) {
    const std::uint32_t end = bulk->first_cell + bulk->cells;
    const std::vector<Count>& counts = draft.histogram;
    draft.may_drop_below -=
        std::accumulate(counts.begin(), counts.begin() + bulk->first_cell, Count{0});
    draft.may_drop_above -= std::accumulate(counts.begin() + end, counts.end(), Count{0});
    draft.has_outliers = true;
    cells = {{extremes[bulk->first_cell].low, extremes[end - 1].high, cells.bounds().decimals},
             settings_.resolution};
    return true;
  }
  std::vector<CellExtremes> occupied;
  std::copy_if(extremes, extremes + cells.size(), std::back_inserter(occupied),
               [](const CellExtremes& cell) { return !cell.is_empty(); });
  const std::optional<double> step = common_step(occupied);
  if (!step) return false;
  cells = {cells.bounds(), settings_.resolution, step};
  draft.has_step = true;
  return true;
}

}  // namespace nearside
