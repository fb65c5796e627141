#pragma once

#include <cstdint>
#include <vector>

#include "models/ssd/ftl/ftl_spec.hpp"

namespace nearside {

/// Neighbouring blocks that hold equally much.
struct BlockRun {
  std::uint32_t blocks = 0;
  std::uint32_t valid = 0;  ///< Units in each.
};

/// How full `blocks` blocks of `slots` are once uniform random writes to `units` units have
/// settled, emptiest first. They hold at least that many units, and as few more as can be.
std::vector<BlockRun> steady_occupancy(std::uint32_t blocks, std::uint32_t slots,
                                       std::uint32_t units, const CollectionSpec& collection);

}  // namespace nearside
