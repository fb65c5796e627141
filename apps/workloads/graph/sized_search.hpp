#pragma once

#include <memory>

#include "apps/datasets/kronecker.hpp"
#include "apps/workloads/graph/search.hpp"

namespace nearside {

/// The pages and counts of an average search from vertex 0 of such a graph, which is never made.
std::unique_ptr<Search> make_sized_search(const KroneckerGenerator& graph, std::uint64_t page_words,
                                          std::uint64_t seed);

}  // namespace nearside
