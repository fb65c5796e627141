#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "apps/datasets/edge_list.hpp"

namespace nearside {

/// The parent of a vertex that was not reached.
constexpr Vertex no_parent = std::numeric_limits<Vertex>::max();

/// The checks that the Graph500 benchmark makes of a search, from the edges as they were given and
/// the parents alone. The root is its own parent. Returns what is wrong, if anything is.
std::optional<std::string> find_fault_in_tree(const EdgeList& graph, Vertex root,
                                              const std::vector<Vertex>& parent);

}  // namespace nearside
