#include "apps/workloads/graph/validation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>

namespace nearside {
namespace {

constexpr std::uint32_t no_depth = std::numeric_limits<std::uint32_t>::max();

/// Follows parents up to the root, so a tree edge always joins depths that differ by one.
/// Returns a vertex from which they do not lead there, if there is one.
std::optional<Vertex> find_depths(const std::vector<Vertex>& parent,
                                  std::vector<std::uint32_t>& depth) {
  std::vector<Vertex> path;
  for (Vertex start = 0; start < parent.size(); ++start) {
    if (parent[start] == no_parent) continue;
    Vertex vertex = start;
    for (; depth[vertex] == no_depth; vertex = parent[vertex]) {
      if (parent[vertex] >= parent.size() || path.size() == parent.size()) return start;
      path.push_back(vertex);
    }
    for (std::uint32_t reached = depth[vertex]; !path.empty(); path.pop_back())
      depth[path.back()] = ++reached;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> find_fault_in_tree(const EdgeList& graph, Vertex root,
                                              const std::vector<Vertex>& parent) {
  if (parent[root] != root) return "the root is not its own parent";
  std::vector<std::uint32_t> depth(parent.size(), no_depth);
  depth[root] = 0;
  if (const std::optional<Vertex> lost = find_depths(parent, depth)) {
    return fmt::format("the parents of {} do not lead to the root", graph.ids[*lost]);
  }

  std::vector<bool> joined_to_parent(parent.size());
  joined_to_parent[root] = true;
  for (const auto& [a, b] : graph.edges) {
    if ((depth[a] == no_depth) != (depth[b] == no_depth)) {
      return fmt::format("the tree does not span its component: it has only one of {} and {}",
                         graph.ids[a], graph.ids[b]);
    }
    if (std::max(depth[a], depth[b]) - std::min(depth[a], depth[b]) > 1) {
      return fmt::format("the edge from {} to {} skips a level", graph.ids[a], graph.ids[b]);
    }
    if (parent[a] == b) joined_to_parent[a] = true;
    if (parent[b] == a) joined_to_parent[b] = true;
  }
  for (Vertex vertex = 0; vertex < parent.size(); ++vertex) {
    if (parent[vertex] != no_parent && !joined_to_parent[vertex]) {
      return fmt::format("no edge joins {} to its parent", graph.ids[vertex]);
    }
  }
  return std::nullopt;
}

}  // namespace nearside
