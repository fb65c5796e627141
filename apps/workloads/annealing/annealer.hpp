#pragma once

#include <cstdint>
#include <vector>

#include "apps/datasets/netlist.hpp"
#include "platform/api/program.hpp"
#include "platform/core/random.hpp"

namespace nearside {

/// A netlist's elements on the sites of its chip, improved by swapping what two sites hold.
/// The routing cost is the Manhattan length of all wires. Empty sites hold blanks, which are
/// numbered after the elements.
class Annealer final : public Answer {
 public:
  struct Swap {
    Vertex first = 0;
    Vertex second = 0;
    bool accepted = false;
  };

  /// The netlist must outlive it. Elements start in order, a column of the chip at a time.
  Annealer(const Netlist& netlist, std::uint64_t seed);

  /// Picks a swap and judges it by the Metropolis rule. As in PARSEC, each keeps one of the last
  /// pair.
  Swap propose(double temperature);
  /// Carries it out, if it was accepted.
  void apply(const Swap& swap);

  void summarise(nlohmann::ordered_json& fields) const override;
  [[nodiscard]] std::string noun() const override { return "layout"; }
  [[nodiscard]] Digest digest() const override { return Digest().add(site_of_); }
  void write(OutputFile& file) const override;

 private:
  struct Site {
    std::int32_t x = 0;
    std::int32_t y = 0;
  };

  /// Of an element's wires if it were at `site`, but for those to `except`.
  [[nodiscard]] std::int64_t wire_length(Vertex element, Site site, Vertex except) const;
  [[nodiscard]] std::int64_t routing_cost() const;

  const Netlist& netlist_;
  Random random_;
  std::vector<Site> site_of_;
  Vertex last_picked_;
  std::int64_t first_cost_ = 0;
  std::uint64_t swaps_made_ = 0;
};

}  // namespace nearside
