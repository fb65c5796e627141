#pragma once

#include <cstdint>
#include <vector>

#include "models/ssd/ftl/ftl_layout.hpp"

namespace nearside {

struct Block {
  enum class State : std::uint8_t { erased, open, full };

  BlockIndex index = 0;
  State state = State::erased;
  bool is_from_host = false;  ///< The host opened it, in this run.
  std::uint8_t handle = 0;
  std::uint32_t valid = 0;  ///< Units.
  std::uint32_t erases = 0;
  std::uint32_t rank = 0;    ///< In the VictimIndex, while it is full.
  std::uint64_t filled = 0;  ///< How many blocks had been filled before it last was.
  /// What is valid in each slot that has been written. Empty in a full block that is as the run
  /// found it.
  std::vector<Unit> units;
};

}  // namespace nearside
