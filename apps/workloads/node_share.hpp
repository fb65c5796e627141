#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "platform/core/parameters.hpp"

namespace nearside {

/// How much of each node a workload may use. `Target::within` applies it.
struct NodeShare {
  std::optional<Bytes> memory;
  std::optional<std::uint64_t> threads;

  void declare(Parameters& keys) {
    keys.add("memory", memory, {"1B", "1024TiB"},
             "The most that it keeps in the DRAM of a node; auto is all that the node has free")
        .or_default("auto");
    keys.add("threads", threads, {"1", "1e6"},
             "The most cores of a node that it uses at once; auto is all of them")
        .or_default("auto");
  }

  /// What it may use of a DRAM that has so much free.
  [[nodiscard]] Bytes part_of(Bytes free) const { return std::min(memory.value_or(free), free); }
};

}  // namespace nearside
