// Before the ids are shuffled, the chance of an edge between two vertices depends only on how many
// of their bits are 1 in both, in one or in neither. Seen from vertex 0, all vertices with the same
// number of 1 bits are therefore alike, and the search can be followed as a chance for each such
// class.

#include "apps/workloads/graph/expected_levels.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace nearside {
namespace {

/// Some vertices of one class, and the chance that each is a neighbour of a given vertex.
struct Candidates {
  std::uint32_t ones = 0;
  double count = 0;
  double chance = 0;
};

/// The vertices with the same number of 1 bits. All but `count` is about any one of them.
struct VertexClass {
  double count = 0;
  std::vector<Candidates> candidates;
  double degree = 0;

  double unreached = 1;       ///< The chance that it is in no level so far.
  double in_frontier = 0;     ///< The chance that it is in the latest.
  double frontier_edges = 0;  ///< Its degree if it is, times that chance.
  double edges_behind = 0;    ///< That it can be expected to have to the levels before.

  /// The words that it takes if it is not in the frontier.
  [[nodiscard]] double words_outside() const {
    return 1 + (in_frontier < 1 ? std::max(degree - frontier_edges, 0.0) / (1 - in_frontier) : 0);
  }
};

using Classes = std::vector<VertexClass>;

double choose(std::uint32_t n, std::uint32_t k) {
  double ways = 1;
  for (std::uint32_t i = 1; i <= k; ++i) ways = ways * (n - k + i) / i;
  return ways;
}

VertexClass make_class(const KroneckerGenerator& graph, std::uint32_t ones) {
  const std::uint32_t zeros = graph.scale - ones;
  VertexClass made;
  made.count = choose(graph.scale, ones);
  for (std::uint32_t shared = 0; shared <= ones; ++shared) {
    // With all its ones and no others, a candidate would be the vertex itself.
    for (std::uint32_t added = shared == ones ? 1 : 0; added <= zeros; ++added) {
      const double draws = 2 * static_cast<double>(graph.edges()) *
                           std::pow(KroneckerGenerator::both_one, shared) *
                           std::pow(KroneckerGenerator::only_one, ones - shared + added) *
                           std::pow(KroneckerGenerator::both_zero, zeros - added);
      made.candidates.push_back(
          {shared + added, choose(ones, shared) * choose(zeros, added), -std::expm1(-draws)});
      made.degree += made.candidates.back().count * made.candidates.back().chance;
    }
  }
  return made;
}

Classes next_level(const Classes& now) {
  Classes next = now;
  for (VertexClass& vertex : next) {
    double edges_to_frontier = 0;
    double log_of_missing = 0;
    for (const Candidates& others : vertex.candidates) {
      const double chance = now[others.ones].in_frontier * others.chance;
      edges_to_frontier += others.count * chance;
      log_of_missing += others.count * std::log1p(-chance);
    }
    vertex.edges_behind += edges_to_frontier;
    vertex.in_frontier = vertex.unreached * -std::expm1(log_of_missing);
    vertex.frontier_edges =
        (vertex.unreached * edges_to_frontier) +
        (vertex.in_frontier * std::max(vertex.degree - vertex.edges_behind, 0.0));
    vertex.unreached -= vertex.in_frontier;
  }
  return next;
}

/// For lists in shuffled order, the chance that one of the frontier starts within so many words of
/// the start of a list.
class StartsWithin {
 public:
  StartsWithin(const Classes& classes, double vertices, std::uint64_t most_words) : chances_{0} {
    for (std::uint64_t words = 1; words <= most_words; ++words) {
      double chance = 0;
      for (const VertexClass& first : classes) {
        const double later = (*this)(static_cast<double>(words) - first.words_outside());
        chance += first.count / vertices * (first.in_frontier + (1 - first.in_frontier) * later);
      }
      chances_.push_back(chance);
    }
  }

  double operator()(double words) const {
    if (words <= 0) return 0;
    const auto below = static_cast<std::size_t>(words);
    const double part = words - static_cast<double>(below);
    return ((1 - part) * chances_[below]) +
           (part * chances_[std::min(below + 1, chances_.size() - 1)]);
  }

 private:
  std::vector<double> chances_;
};

/// A page is needed if its first word is in a list of the frontier, or if one starts further on.
double share_of_pages(const Classes& classes, double vertices, double words,
                      std::uint64_t page_words) {
  constexpr int steps = 32;
  const auto page = static_cast<double>(page_words);
  const StartsWithin starts_within(classes, vertices, page_words);
  double first_words = 0;
  for (const VertexClass& vertex : classes) {
    first_words += vertex.count * (vertex.in_frontier + vertex.frontier_edges);
    const double tail = std::min(vertex.words_outside(), page);
    for (int step = 0; step < steps; ++step) {
      first_words += vertex.count * (1 - vertex.in_frontier) * tail / steps *
                     starts_within(page - (tail * (step + 0.5) / steps));
    }
  }
  return std::min(first_words / words, 1.0);
}

/// Two words of a page are in the frontier independently, unless they are in the same list.
double variance_of_share(const Classes& classes, double share, double words,
                         std::uint64_t page_words) {
  const auto chance_of_same_list = [page_words](double list_words) {
    const double pages = list_words / static_cast<double>(page_words);
    return pages < 1 ? pages - (pages * pages / 3) : 1 - (1 / (3 * pages));
  };
  double sum = 0;
  for (const VertexClass& vertex : classes) {
    const double inside = vertex.in_frontier + vertex.frontier_edges;
    const double outside = (1 - vertex.in_frontier) * vertex.words_outside();
    if (vertex.in_frontier > 0)
      sum += vertex.count * inside * chance_of_same_list(inside / vertex.in_frontier) *
             (1 - share) * (1 - share);
    sum += vertex.count * outside * chance_of_same_list(vertex.words_outside()) * share * share;
  }
  return sum / words;
}

}  // namespace

ExpectedSearch expect_search(const KroneckerGenerator& graph, std::uint64_t page_words) {
  ExpectedSearch search;
  Classes classes;
  for (std::uint32_t ones = 0; ones <= graph.scale; ++ones) {
    const VertexClass& made = classes.emplace_back(make_class(graph, ones));
    search.neighbours += made.count * made.degree;
  }
  classes[0].unreached = 0;
  classes[0].in_frontier = 1;
  classes[0].frontier_edges = classes[0].degree;

  const auto vertices = static_cast<double>(graph.vertices());
  for (;; classes = next_level(classes)) {
    ExpectedSearch::Level level;
    for (const VertexClass& vertex : classes) {
      level.vertices += vertex.count * vertex.in_frontier;
      level.edges += vertex.count * vertex.frontier_edges;
    }
    if (level.vertices < 0.5) return search;
    const double words = vertices + search.neighbours;
    level.share_of_pages = share_of_pages(classes, vertices, words, page_words);
    level.variance =
        variance_of_share(classes, (level.vertices + level.edges) / words, words, page_words);
    search.levels.push_back(level);
  }
}

}  // namespace nearside
