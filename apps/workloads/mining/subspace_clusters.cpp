#include "apps/workloads/mining/subspace_clusters.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "platform/text/csv.hpp"

namespace nearside {
namespace {

bool touches_next_bin(const std::vector<DenseBin>& bins, Item item) {
  return item + 1 < bins.size() && bins[item + 1].range.axis == bins[item].range.axis &&
         bins[item + 1].bin.first_cell == bins[item].bin.first_cell + bins[item].bin.cells;
}

}  // namespace

SubspaceClusters::SubspaceClusters(const std::vector<FrequentLevel>& levels,
                                   const std::vector<DenseBin>& bins,
                                   std::vector<std::string> axis_names)
    : axis_names_(std::move(axis_names)) {
  const ItemsetList none(1);
  const ItemsetList* larger = &none;
  for (auto level = levels.rbegin(); level != levels.rend(); ++level) {
    add_clusters(*level, bins, shadows(level->itemsets, *larger));
    larger = &level->itemsets;
  }
}

// For each cell, the first of those that it is connected to.
std::vector<std::uint64_t> SubspaceClusters::first_cells(const ItemsetList& cells,
                                                         const std::vector<DenseBin>& bins) {
  std::vector<std::uint64_t> earlier(cells.size());
  std::iota(earlier.begin(), earlier.end(), 0);
  const auto first_of = [&earlier](std::uint64_t cell) {
    while (earlier[cell] != cell) cell = earlier[cell] = earlier[earlier[cell]];
    return cell;
  };
  for (std::uint64_t cell = 0; cell < cells.size(); ++cell) {
    std::vector<Item> neighbour(cells[cell].begin(), cells[cell].end());
    for (Item& item : neighbour) {
      if (!touches_next_bin(bins, item)) continue;
      ++item;
      steps_ += cells.search_steps();
      if (const auto other = cells.find(ItemSpan::of(neighbour))) {
        const std::uint64_t a = first_of(cell);
        const std::uint64_t b = first_of(*other);
        earlier[std::max(a, b)] = std::min(a, b);
      }
      --item;
    }
  }
  for (std::uint64_t cell = 0; cell < cells.size(); ++cell) earlier[cell] = first_of(cell);
  return earlier;
}

std::vector<bool> SubspaceClusters::shadows(const ItemsetList& cells, const ItemsetList& larger) {
  std::vector<bool> is_shadow(cells.size());
  for (std::uint64_t index = 0; index < larger.size(); ++index) {
    for (std::uint32_t left_out = 0; left_out < larger.width(); ++left_out) {
      std::vector<Item> part(larger[index].begin(), larger[index].end());
      part.erase(part.begin() + left_out);
      steps_ += cells.search_steps();
      if (const auto cell = cells.find(ItemSpan::of(part))) is_shadow[*cell] = true;
    }
  }
  return is_shadow;
}

// A shadow has a fringe of cells that are dense only here, so it is known by most of its points.
void SubspaceClusters::add_clusters(const FrequentLevel& level, const std::vector<DenseBin>& bins,
                                    const std::vector<bool>& is_shadow) {
  const std::vector<std::uint64_t> first = first_cells(level.itemsets, bins);
  std::map<std::uint64_t, Cluster> connected;
  for (std::uint64_t cell = 0; cell < first.size(); ++cell) {
    Cluster& cluster = connected[first[cell]];
    cluster.points += level.counts[cell];
    if (is_shadow[cell]) cluster.shadowed_points += level.counts[cell];
    for (std::uint32_t side = 0; side < level.itemsets.width(); ++side) {
      const AxisRange& range = bins[level.itemsets[cell][side]].range;
      if (cell == first[cell]) cluster.box.push_back(range);
      cluster.box[side].low = std::min(cluster.box[side].low, range.low);
      cluster.box[side].high = std::max(cluster.box[side].high, range.high);
    }
  }
  for (auto& [cell, cluster] : connected) {
    if (2 * cluster.shadowed_points < cluster.points) clusters_.push_back(std::move(cluster));
  }
}

void SubspaceClusters::summarise(nlohmann::ordered_json& fields) const {
  std::vector<std::vector<std::uint32_t>> dimensions;
  std::vector<std::uint64_t> points;
  for (const Cluster& cluster : clusters_) {
    std::vector<std::uint32_t>& own = dimensions.emplace_back();
    for (const AxisRange& side : cluster.box) own.push_back(side.axis + 1);
    points.push_back(cluster.points);
  }
  fields["clusters"] = clusters_.size();
  fields["dimensions"] = dimensions;
  fields["points"] = points;
}

std::string SubspaceClusters::as_csv() const {
  std::string csv = "cluster,points,dimension,name,low,high\n";
  for (std::size_t index = 0; index < clusters_.size(); ++index) {
    for (const AxisRange& side : clusters_[index].box) {
      const std::string name =
          axis_names_.empty() ? fmt::format("x{}", side.axis + 1) : axis_names_[side.axis];
      csv += fmt::format("{},{},{},{},{:.15g},{:.15g}\n", index + 1, clusters_[index].points,
                         side.axis + 1, csv_cell(name), side.low, side.high);
    }
  }
  return csv;
}

}  // namespace nearside
