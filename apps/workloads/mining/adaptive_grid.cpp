#include "apps/workloads/mining/adaptive_grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "platform/text/text.hpp"

namespace nearside {

void GridSettings::declare(Parameters& keys) {
  keys.add("density", density, {"1", "1e6"},
           "A bin is dense with more than this many times the points that its width would give it")
      .or_default("1.5");
  keys.add("resolution", resolution, {"2", "100000"},
           "The most cells in the histogram of a dimension")
      .or_default("1000");
  keys.add("tolerance", tolerance, {"0", "1"},
           "Densities that differ by no more than this share of the higher count as equal")
      .or_default("0.2");
  keys.add("outliers", outliers, {"0", "0.25"},
           "The largest share of the points that may be left out at each end of a dimension")
      .or_default("0.01");
}

void AdaptiveGrid::add_axis(const AxisCells& cells, const std::vector<Count>& histogram) {
  const std::size_t earlier_bins = dense_bins_.size();
  DenseAxis axis{axes_++, cells, std::vector<Item>(cells.size(), sparse)};
  const std::vector<Bin> hills =
      hills_above(limit_for(1.0 / cells.size()), adaptive_bins(histogram, settings_.tolerance));
  note_doubts(histogram, hills);
  for (const Bin& bin : hills) {
    std::fill_n(axis.item_of_cell.begin() + bin.first_cell, bin.cells,
                static_cast<Item>(dense_bins_.size()));
    dense_bins_.push_back(
        {{axis.axis, cells.edge(bin.first_cell), cells.edge(bin.first_cell + bin.cells)},
         bin,
         static_cast<double>(bin.cells) / cells.size()});
  }
  if (dense_bins_.size() == earlier_bins) return;
  dense_axes_.push_back(std::move(axis));
  // Load the coordinate, bisect the dense bins by their starts, and compare it with an end.
  const double halvings = bisection_steps(dense_bins_.size() - earlier_bins);
  cost_of_items_.adds += halvings;
  cost_of_items_.others += (2 * halvings) + 3;
}

void AdaptiveGrid::note_doubts(const std::vector<Count>& histogram, const std::vector<Bin>& hills) {
  const auto note = [this](const std::string& doubt) {
    doubts_.push_back(fmt::format("dimension {} {}", axes_, doubt));
  };
  const std::uint64_t left_out =
      made() - std::accumulate(histogram.begin(), histogram.end(), std::uint64_t{0});
  if (left_out > 0) {
    note(
        fmt::format("has {} far from the rest, left out of its bins; workload.outliers=0 keeps all",
                    counted(left_out, "value")));
  }
  if (hills.empty()) return;
  if (const std::uint64_t far = points_beyond_a_gap(histogram); far > 0 && far <= made() / 10) {
    note(
        fmt::format("has {} far from the rest, which may make the rest look dense; to leave "
                    "such values out, raise workload.outliers",
                    counted(far, "value")));
  }
  constexpr int teeth_of_a_comb = 3;
  const auto spikes =
      std::count_if(hills.begin(), hills.end(), [](const Bin& hill) { return hill.cells <= 3; });
  if (spikes >= teeth_of_a_comb && is_comb(histogram)) {
    note(
        fmt::format("has {} narrow dense bins, which may be values on an uneven step "
                    "and not clusters; if so, lower workload.resolution",
                    spikes));
  }
}

// The first test finds a cluster that has most of the points, and the others one that is wide or
// small.
bool AdaptiveGrid::is_frequent(ItemSpan cell, Count count,
                               const std::vector<FrequentLevel>& levels) const {
  if (std::all_of(cell.begin(), cell.end(),
                  [&](Item bin) { return count > limit_for(dense_bins_[bin].width); }))
    return true;
  const auto all = static_cast<double>(made());
  if (cell.size == 2) {
    // Were the two bins dense for unrelated reasons, each one's surplus would be even in the other.
    const DenseBin& a = dense_bins_[cell[0]];
    const DenseBin& b = dense_bins_[cell[1]];
    const double unrelated =
        (a.bin.points * b.width) + (b.bin.points * a.width) - (all * a.width * b.width);
    return is_clearly_above(count, unrelated, settings_.tolerance);
  }
  // Each bin must take a larger share of the points in the other bins than it does of all points.
  const FrequentLevel& projections = levels[cell.size - 2];
  for (std::uint32_t side = 0; side < cell.size; ++side) {
    std::vector<Item> others(cell.begin(), cell.end());
    others.erase(others.begin() + side);
    const double in_others =
        projections.counts[projections.itemsets.find(ItemSpan::of(others)).value_or(0)];
    if (!is_clearly_above(count, in_others * dense_bins_[cell[side]].bin.points / all,
                          settings_.tolerance))
      return false;
  }
  return true;
}

ItemSpan AdaptiveGrid::items_of(std::uint64_t record, std::vector<Item>& scratch) const {
  scratch.resize(dense_axes_.size());
  const double* point = data_.points.at(record);
  std::uint32_t found = 0;
  for (const DenseAxis& axis : dense_axes_) {
    const double value = point[axis.axis];
    const Item item =
        axis.cells.holds(value) ? axis.item_of_cell[axis.cells.cell_of(value)] : sparse;
    scratch[found] = item;
    found += static_cast<std::uint32_t>(item != sparse);
  }
  return {scratch.data(), found};
}

}  // namespace nearside
