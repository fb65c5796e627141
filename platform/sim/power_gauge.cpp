#include "platform/sim/power_gauge.hpp"

#include <algorithm>

namespace nearside {

// While one spell replaces another, the window's energy moves one way, and is highest at an end.
inline void PeakWindow::take_in(Spell spell) {
  spells_[++newest_ % spells_.size()] = spell;
  for (std::uint64_t left = spell.strides; left > 0;) {
    Spell& oldest = spells_[oldest_ % spells_.size()];
    const std::uint64_t strides = std::min(left, oldest.strides);
    in_window_ += (spell.energy - oldest.energy) * strides;
    highest_ = std::max(highest_, in_window_);
    left -= strides;
    oldest.strides -= strides;
    oldest_ += oldest.strides == 0 ? 1 : 0;
  }
}

void PeakWindow::slide(const PowerGauge& gauge, Instant now) {
  if (now <= next_stop_) return;
  const std::uint64_t steady_strides = ((now - next_stop_).value() - 1) / stride.value();
  take_in(
      {static_cast<Coarse>((gauge.integral_at(next_stop_) - at_last_stop_) >> dropped_bits), 1});
  if (steady_strides > 0) {
    take_in({static_cast<Coarse>(gauge.integral_over(stride) >> dropped_bits),
             std::min(steady_strides, strides_in_window)});
  }
  const Instant last_stop(next_stop_.value() + (stride.value() * steady_strides));
  at_last_stop_ = gauge.integral_at(last_stop);
  next_stop_ = last_stop + stride;
}

Power PeakWindow::peak(const PowerGauge& gauge, Instant until) const {
  using Integral = PowerGauge::Integral;
  if (until == Instant()) return {};
  PeakWindow ended = *this;
  ended.slide(gauge, until + Duration(1));
  // The last window is stretched to the end, which seldom falls on a stop.
  const Instant start = ended.next_stop_ - std::min(ended.next_stop_, length + stride);
  const Integral in_last =
      (Integral{ended.in_window_} << dropped_bits) + gauge.integral_at(until) - ended.at_last_stop_;
  return std::max(PowerGauge::average(Integral{ended.highest_} << dropped_bits, length),
                  PowerGauge::average(in_last, until - start));
}

}  // namespace nearside
