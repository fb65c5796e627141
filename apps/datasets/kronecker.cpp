#include "apps/datasets/kronecker.hpp"

#include <fmt/format.h>

#include <numeric>

#include "platform/core/random.hpp"

namespace nearside {
namespace {

constexpr std::uint64_t most_edges = std::uint64_t{1} << 29U;

}  // namespace

void KroneckerGenerator::declare(Parameters& keys) {
  keys.add("scale", scale, {"1", "32"}, "The generated graph has 2 to this power of vertices")
      .or_default("16");
  keys.add("edge_factor", edge_factor, {"1", "1024"}, "Its edges for each vertex").or_default("16");
}

EdgeList KroneckerGenerator::generate(std::uint64_t seed) const {
  if (edges() > most_edges) {
    throw ValueError(fmt::format("a generated graph may have at most {} edges", most_edges));
  }
  Random random(seed);
  EdgeList graph{std::vector<std::uint64_t>(vertices()), {}};
  std::iota(graph.ids.begin(), graph.ids.end(), 0);
  std::vector<Vertex> shuffled(vertices());
  std::iota(shuffled.begin(), shuffled.end(), 0);
  for (std::uint64_t last = vertices() - 1; last > 1; --last) {
    std::swap(shuffled[last], shuffled[1 + random.below(last)]);
  }

  graph.edges.reserve(edges());
  while (graph.edges.size() < edges()) {
    Vertex from = 0;
    Vertex to = 0;
    for (std::uint32_t bit = 0; bit < scale; ++bit) {
      const double draw = random.fraction();
      const bool from_is_one = draw >= both_zero + only_one;
      // It flips at each bound that the draw passes. A branch would often be mispredicted.
      const bool to_is_one = ((draw >= both_zero) != from_is_one) != (draw >= 1 - both_one);
      from = (2 * from) + (from_is_one ? 1 : 0);
      to = (2 * to) + (to_is_one ? 1 : 0);
    }
    graph.edges.emplace_back(shuffled[from], shuffled[to]);
  }
  return graph;
}

}  // namespace nearside
