#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "apps/datasets/adjacency.hpp"
#include "platform/core/parameters.hpp"
#include "platform/text/text_reader.hpp"

namespace nearside {

/// Elements joined by wires, and the grid of sites that they are to be placed on.
struct Netlist {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::vector<std::string> names;  ///< Empty if the elements have only their numbers.
  Adjacency wires;                 ///< Two elements can have several between them.

  [[nodiscard]] std::uint32_t elements() const { return wires.vertices(); }
  [[nodiscard]] std::uint32_t sites() const { return width * height; }
};

/// Reads the format of PARSEC's canneal. Elements are numbered in order of first mention.
Netlist read_netlist(TextReader& reader);

/// Makes netlists like PARSEC's own: each element takes its inputs from others at random, and the
/// grid is square and five-eighths full.
struct NetlistGenerator {
  std::uint64_t elements = 0;
  std::uint32_t inputs = 0;

  void declare(Parameters& keys);
  [[nodiscard]] std::uint32_t side() const;
  /// Throws ValueError if it is too large to keep.
  [[nodiscard]] Netlist generate(std::uint64_t seed) const;
};

}  // namespace nearside
