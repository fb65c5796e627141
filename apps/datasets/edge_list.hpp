#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "apps/datasets/adjacency.hpp"
#include "platform/text/table_reader.hpp"

namespace nearside {

/// An undirected graph as it was given, with any loops and repeated edges.
struct EdgeList {
  std::vector<std::uint64_t> ids;  ///< What the user calls each vertex, in ascending order.
  std::vector<Edge> edges;

  [[nodiscard]] Vertex vertices() const { return static_cast<Vertex>(ids.size()); }
};

/// Which two columns of a table hold the ends of each edge, by name or by number from 1.
struct EdgeColumns {
  std::vector<std::string> ends;  ///< If empty, their headings say, or else they are the first.
  TableHints table;

  void declare(Parameters& keys);
};

/// Reads a table of vertex ids, or a square Matrix Market file, in which
/// each entry is an edge and the ids count from 1.
EdgeList read_edge_list(TextReader& reader, const EdgeColumns& columns = {});

}  // namespace nearside
