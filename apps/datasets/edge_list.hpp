#pragma once

#include <cstdint>
#include <vector>

#include "apps/datasets/adjacency.hpp"
#include "platform/core/text_reader.hpp"

namespace nearside {

/// An undirected graph as it was given, with any loops and repeated edges.
struct EdgeList {
  std::vector<std::uint64_t> ids;  ///< What the user calls each vertex, in ascending order.
  std::vector<Edge> edges;

  [[nodiscard]] Vertex vertices() const { return static_cast<Vertex>(ids.size()); }
};

/// Reads a table whose rows start with two vertex ids, or a square Matrix Market file, in which
/// each entry is an edge and the ids count from 1.
EdgeList read_edge_list(TextReader& reader);

}  // namespace nearside
