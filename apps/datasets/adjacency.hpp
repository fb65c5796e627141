#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace nearside {

using Vertex = std::uint32_t;
using Edge = std::pair<Vertex, Vertex>;

/// The neighbours of each vertex of an undirected graph, in ascending order. Loops are left out.
struct Adjacency {
  enum class Repeats : std::uint8_t { keep, merge };

  Adjacency() = default;
  Adjacency(Vertex vertices, const std::vector<Edge>& edges, Repeats repeats);

  std::vector<std::uint64_t> start;  ///< One for each vertex, and the number of neighbours.
  std::vector<Vertex> neighbour;

  [[nodiscard]] Vertex vertices() const { return static_cast<Vertex>(start.size() - 1); }
  [[nodiscard]] std::uint64_t degree(Vertex vertex) const {
    return start[vertex + 1] - start[vertex];
  }
};

}  // namespace nearside
