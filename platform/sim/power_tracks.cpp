#include "platform/sim/power_tracks.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace nearside {
namespace {

constexpr std::uint64_t steps_since_origin = 500;
/// Less than any component draws, and more than the rounding that a running sum gathers.
constexpr double least_watts = 1e-10;

}  // namespace

PowerTracks::PowerTracks(PerfettoWriter& writer, PerfettoWriter::Position position,
                         const std::vector<EnergyMonitor*>& monitors)
    : writer_(writer), group_(writer.add_track(position, "Power")), shares_(monitors.size()) {
  counters_.emplace_back().name = "total";
  std::map<std::string, std::size_t> by_class;
  for (const EnergyMonitor* monitor : monitors) {
    const auto [entry, is_new] = by_class.emplace(monitor->component().group, counters_.size());
    if (is_new) counters_.emplace_back().name = entry->first;
    shares_[monitor->index()].counter = entry->second;
  }
}

void PowerTracks::update(const EnergyMonitor& monitor, Instant time) {
  Share& share = shares_[monitor.index()];
  const Power power = monitor.power();
  if (power == share.power) return;
  if (is_averaging_) catch_up(time);
  const Power change = power - std::exchange(share.power, power);
  counters_.front().power += change;
  counters_[share.counter].power += change;
}

void PowerTracks::write(Instant time) {
  if (is_averaging_) return;
  for (std::size_t index = 0; index < counters_.size(); ++index)
    show(index, time, counters_[index].power);
}

void PowerTracks::start_averaging(Instant origin, Instant time) {
  is_averaging_ = true;
  origin_ = origin;
  step_start_ = integrated_to_ = time;
}

void PowerTracks::finish(Instant time) {
  if (!is_averaging_) return;
  catch_up(time);
  if (time > step_start_) close_step(time);
}

Instant PowerTracks::end_of_step() const {
  const Duration nanosecond(1000);
  return step_start_ +
         std::max(nanosecond, Duration((step_start_ - origin_).value() / steps_since_origin));
}

void PowerTracks::catch_up(Instant time) {
  if (time >= end_of_step()) close_step(end_of_step());
  // A longer time without a change is one step, so that what follows is not smeared over it.
  if (time >= end_of_step()) close_step(time);
  integrate_to(time);
}

void PowerTracks::integrate_to(Instant time) {
  if (time == integrated_to_) return;
  const Duration span = time - std::exchange(integrated_to_, time);
  for (Counter& counter : counters_) counter.energy += counter.power * span;
}

void PowerTracks::close_step(Instant time) {
  integrate_to(time);
  const double seconds = to_seconds(time - step_start_);
  for (std::size_t index = 0; index < counters_.size(); ++index)
    show(index, step_start_, Power(std::exchange(counters_[index].energy, {}).value() / seconds));
  step_start_ = time;
}

void PowerTracks::show(std::size_t index, Instant time, Power power) {
  Counter& counter = counters_[index];
  if (std::abs((power - counter.shown).value()) < least_watts) return;
  counter.shown = power.value() < least_watts ? Power() : power;
  if (counter.track == PerfettoWriter::Track::none)
    counter.track = writer_.add_counter({group_, index}, counter.name, "W");
  writer_.set_counter(counter.track, time, counter.shown.value());
}

}  // namespace nearside
