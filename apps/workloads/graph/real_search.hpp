#pragma once

#include <memory>

#include "apps/datasets/edge_list.hpp"
#include "apps/workloads/graph/search.hpp"

namespace nearside {

/// A search of a graph, which must outlive it. At its end it validates its tree, and throws
/// SimulationError if that fails.
std::unique_ptr<Search> make_real_search(const EdgeList& graph, const Adjacency& adjacency,
                                         Vertex root, std::uint64_t page_words);

}  // namespace nearside
