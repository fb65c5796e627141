#pragma once

#include <cstdint>
#include <vector>

#include "platform/api/program.hpp"

namespace nearside {

/// A breadth-first search, level by level, as the pages of storage see it. A page holds a word for
/// each vertex and a word for each of its neighbours.
class Search {
 public:
  /// What a page holds of the frontier.
  struct Visit {
    std::uint64_t vertices = 0;
    std::uint64_t edges = 0;
  };

  struct Discoveries {
    std::uint64_t vertices = 0;
    std::vector<std::uint64_t> parent_pages;  ///< Those of the parent list that they change.
  };

  virtual ~Search() = default;

  [[nodiscard]] virtual std::uint64_t vertices() const = 0;
  [[nodiscard]] virtual std::uint64_t pages() const = 0;

  /// The pages with neighbours of the frontier, in ascending order. At first the frontier is the
  /// root.
  virtual std::vector<std::uint64_t> frontier_pages() = 0;
  /// Called once for each of those, in any order.
  virtual Visit visit(std::uint64_t page) = 0;
  /// Makes what was discovered the frontier. The search is over when that is nothing.
  virtual Discoveries end_level() = 0;

  /// Afterwards: the edges as given, loops and repeats too, that lie in the root's component.
  [[nodiscard]] virtual double edges_in_component() const = 0;
  /// Null if nothing was really searched.
  [[nodiscard]] virtual const Answer* answer() const = 0;
};

}  // namespace nearside
