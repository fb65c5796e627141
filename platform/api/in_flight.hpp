#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>

#include "platform/api/waiting.hpp"

namespace nearside {

/// Calls `task` with each number below `count`, in order and with up to `depth` calls in flight.
inline void for_each_in_flight(Context& context, std::uint64_t count, std::uint64_t depth,
                               const std::function<void(Context&, std::uint64_t)>& task) {
  std::uint64_t next = 0;
  keep_in_flight(context, std::min(count, depth), [&](Context& lane) {
    if (next == count) return false;
    task(lane, next++);
    return true;
  });
}

}  // namespace nearside
