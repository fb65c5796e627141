#include "apps/workloads/mining/candidate_tree.hpp"

#include <algorithm>

namespace nearside {

CandidateTree::CandidateTree(const ItemsetList& candidates, Share section)
    : layers_(candidates.width()), lowest_(candidates[section.first][0]) {
  const auto mark_children = [this](std::size_t depth) {
    if (depth + 1 == layers_.size()) return;
    layers_[depth].first_child.push_back(
        static_cast<std::uint32_t>(layers_[depth + 1].item.size()));
  };
  for (std::uint64_t index = section.first; index < section.end(); ++index) {
    const ItemSpan itemset = candidates[index];
    std::uint32_t depth = 0;
    while (index > section.first && itemset[depth] == candidates[index - 1][depth]) ++depth;
    for (; depth < itemset.size; ++depth) {
      mark_children(depth);
      layers_[depth].item.push_back(itemset[depth]);
      const Item place = itemset[depth] - lowest_;
      if (place >= root_of_.size()) root_of_.resize(place + 1, unused);
      root_of_[place] = below_roots;
    }
  }
  for (std::size_t depth = 0; depth < layers_.size(); ++depth) mark_children(depth);
  const std::vector<Item>& roots = layers_.front().item;
  for (std::uint32_t node = 0; node < roots.size(); ++node) root_of_[roots[node] - lowest_] = node;
}

std::uint64_t CandidateTree::count(ItemSpan record, std::vector<Count>& counts) {
  return walk(record, [first = counts.data()](std::uint32_t place) { ++first[place]; });
}

std::uint64_t CandidateTree::find(ItemSpan record, std::vector<std::uint32_t>& places) {
  return walk(record, [&places](std::uint32_t place) { places.push_back(place); });
}

template <class Found>
std::uint64_t CandidateTree::walk(ItemSpan record, const Found& found) {
  if (useful_.size() < record.size) useful_.resize(record.size);
  std::size_t kept = 0;
  for (const Item item : record) {
    // An item below the lowest wraps round to beyond the end.
    const Item place = item - lowest_;
    useful_[kept] = item;
    kept += static_cast<std::size_t>(place < root_of_.size() && root_of_[place] != unused);
  }
  useful_end_ = useful_.data() + kept;
  std::uint64_t steps = record.size;
  for (std::size_t i = 0; i + layers_.size() <= kept; ++i) {
    const std::uint32_t root = root_of_[useful_[i] - lowest_];
    if (root == below_roots) continue;
    if (layers_.size() == 1) {
      found(root);
      ++steps;
    } else {
      steps += visit(0, root, useful_.data() + i + 1, found);
    }
  }
  return steps;
}

// The children and the rest of the record are both in order, so they are merged. Many children are
// bisected instead.
template <class Found>
std::uint64_t CandidateTree::visit(std::size_t depth, std::uint32_t node, const Item* rest,
                                   const Found& found) const {
  const Item* layer = layers_[depth + 1].item.data();
  const Item* child = layer + layers_[depth].first_child[node];
  const Item* children_end = layer + layers_[depth].first_child[node + 1];
  const std::size_t layers_below = layers_.size() - depth - 2;
  const Item* end = useful_end_ - layers_below;
  const bool bisects = children_end - child > 8 * (end - rest);
  const std::uint32_t halvings = bisects ? bisection_steps(children_end - child) : 0;
  std::uint64_t steps = 1;
  for (; rest < end; ++rest) {
    if (bisects) child = std::lower_bound(child, children_end, *rest);
    for (; child < children_end && *child < *rest; ++child) ++steps;
    steps += halvings + 1;
    if (child == children_end) break;
    if (*child != *rest) continue;
    if (layers_below == 0) {
      found(static_cast<std::uint32_t>(child - layer));
      ++steps;
    } else {
      steps += visit(depth + 1, static_cast<std::uint32_t>(child - layer), rest + 1, found);
    }
  }
  return steps;
}

}  // namespace nearside
