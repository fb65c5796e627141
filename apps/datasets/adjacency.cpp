#include "apps/datasets/adjacency.hpp"

#include <algorithm>
#include <cstddef>
#include <numeric>

namespace nearside {

Adjacency::Adjacency(Vertex vertices, const std::vector<Edge>& edges, Repeats repeats)
    : start(std::size_t{vertices} + 1) {
  for (const auto& [from, to] : edges) {
    if (from == to) continue;
    ++start[from + 1];
    ++start[to + 1];
  }
  std::partial_sum(start.begin(), start.end(), start.begin());
  neighbour.resize(start.back());
  std::vector<std::uint64_t> end = start;
  for (const auto& [from, to] : edges) {
    if (from == to) continue;
    neighbour[end[from]++] = to;
    neighbour[end[to]++] = from;
  }

  std::uint64_t kept = 0;
  for (Vertex vertex = 0; vertex < vertices; ++vertex) {
    Vertex* first = neighbour.data() + std::exchange(start[vertex], kept);
    Vertex* last = neighbour.data() + end[vertex];
    std::sort(first, last);
    if (repeats == Repeats::merge) last = std::unique(first, last);
    for (; first != last; ++first) neighbour[kept++] = *first;
  }
  start.back() = kept;
  neighbour.resize(kept);
}

}  // namespace nearside
