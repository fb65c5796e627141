#pragma once

#include <cstdint>
#include <vector>

#include "apps/datasets/kronecker.hpp"

namespace nearside {

/// What a search of a Kronecker graph from vertex 0 meets on average, worked out without a graph.
struct ExpectedSearch {
  struct Level {
    double vertices = 0;
    double edges = 0;           ///< Leading from them.
    double share_of_pages = 0;  ///< That hold some of those.
    double variance = 0;        ///< Among all pages, of the share of a page that the level takes.
  };

  std::vector<Level> levels;
  double neighbours = 0;  ///< Of all vertices together.
};

ExpectedSearch expect_search(const KroneckerGenerator& graph, std::uint64_t page_words);

}  // namespace nearside
