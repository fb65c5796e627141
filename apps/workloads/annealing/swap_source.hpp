#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "apps/datasets/netlist.hpp"
#include "platform/api/program.hpp"

namespace nearside {

/// Annealing, swap by swap, as the pages of storage see it. Each element or blank has a record: two
/// words for its site, one for its count of wires, and one for the other end of each.
class SwapSource {
 public:
  struct Trial {
    std::vector<std::uint64_t> read;     ///< The pages of the two records and of their neighbours.
    std::vector<std::uint64_t> changed;  ///< None if the swap is rejected.
    std::uint64_t wires = 0;
  };

  virtual ~SwapSource() = default;

  [[nodiscard]] virtual std::uint64_t pages() const = 0;
  /// Adds to an empty `trial`.
  virtual void try_swap(double temperature, Trial& trial) = 0;
  /// Null if nothing was really annealed.
  [[nodiscard]] virtual const Answer* answer() const = 0;
};

/// The netlist must outlive it.
std::unique_ptr<SwapSource> make_real_swaps(const Netlist& netlist, std::uint64_t page_words,
                                            std::uint64_t seed);

/// Swaps like those on the generator's netlist, which is never made.
std::unique_ptr<SwapSource> make_sized_swaps(const NetlistGenerator& generator,
                                             std::uint64_t page_words, std::uint64_t seed);

}  // namespace nearside
