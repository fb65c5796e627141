#include "platform/sim/power_gauge.hpp"

#include <algorithm>

namespace nearside {

void PowerGauge::slide_to(Instant now) {
  const std::uint64_t steady_strides = ((now - next_stop_).value() - 1) / stride.value();
  const Integral at_stop = integral_at(next_stop_);
  const Integral in_a_steady_stride = static_cast<Integral>(level_) * stride.value();
  const std::array<Spell, 2> added{
      {{static_cast<Coarse>((at_stop - at_last_stop_) >> dropped_bits), 1},
       {static_cast<Coarse>(in_a_steady_stride >> dropped_bits),
        std::min(steady_strides, strides_in_window)}}};
  at_last_stop_ = at_stop + (in_a_steady_stride * steady_strides);
  next_stop_ += stride * (steady_strides + 1);

  // While one spell replaces another, the window's energy moves one way, and is highest at an end.
  for (const Spell& spell : added) {
    if (spell.strides == 0) break;
    spells_[++newest_ % spells_.size()] = spell;
    for (std::uint64_t left = spell.strides; left > 0;) {
      Spell& oldest = spells_[oldest_ % spells_.size()];
      const std::uint64_t strides = std::min(left, oldest.strides);
      in_window_ += (spell.energy - oldest.energy) * strides;
      highest_ = std::max(highest_, in_window_);
      left -= strides;
      oldest.strides -= strides;
      if (oldest.strides == 0) ++oldest_;
    }
  }
}

Power PowerGauge::peak(Instant until) const {
  if (until == Instant()) return {};
  PowerGauge ended = *this;
  if (until >= next_stop_) ended.slide_to(until + Duration(1));
  // The last window is stretched to the end, which seldom falls on a stop.
  const Instant start = ended.next_stop_ - std::min(ended.next_stop_, window + stride);
  const Integral in_last =
      (Integral{ended.in_window_} << dropped_bits) + integral_at(until) - ended.at_last_stop_;
  return std::max(average(Integral{ended.highest_} << dropped_bits, window),
                  average(in_last, until - start));
}

}  // namespace nearside
