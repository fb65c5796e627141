#pragma once

#include <array>
#include <cstdint>

#include "platform/core/units.hpp"

namespace nearside {

/// Gives `size / bandwidth`. The same few sizes keep coming, and the next event has to wait for the
/// division and the rounding, so it remembers them.
class TransferTimer {
 public:
  explicit TransferTimer(Bandwidth bandwidth) : bandwidth_(bandwidth) {}

  Duration time_for(Bytes size) {
    Known& known = known_[(size.value() * 0x9e3779b97f4a7c15U) >> 61U];
    if (known.size != size) known = {size, size / bandwidth_};
    return known.time;
  }

 private:
  struct Known {
    Bytes size;
    Duration time;
  };

  std::array<Known, 8> known_{};
  Bandwidth bandwidth_;
};

}  // namespace nearside
