#pragma once

#include <cstdint>
#include <functional>

#include "platform/api/context.hpp"

namespace nearside {

/// Takes each of some blocks through three steps, which work on different blocks at once.
struct BlockPipeline {
  using Step = std::function<void(Context&, std::uint64_t block)>;

  std::uint64_t blocks = 0;
  Step read;
  Step compute;
  Step write;
  /// How many more blocks must have been read before one can be computed on.
  std::uint64_t lead = 0;

  void run(Context& context) const;
};

}  // namespace nearside
