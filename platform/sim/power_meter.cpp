#include "platform/sim/power_meter.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include "platform/core/error.hpp"

namespace nearside {
namespace {

/// A long interval can span two bursts that no window does, and a supply carries that too.
Power with_long_intervals(Power peak, const PowerMeter::History& history) {
  if (history.interval < PeakWindow::length) return peak;
  return std::max(peak, *std::max_element(history.averages.begin(), history.averages.end()));
}

}  // namespace

void PowerMeter::rate(Power most) {
  rating_ += most;
  if (rating_ <= PowerGauge::most) return;
  throw InputError({},
                   "the system's components could draw more than 1 GW together, which is the "
                   "limit; check their counts and powers");
}

inline PowerGauge PowerMeter::whole() const {
  PowerGauge sum;
  for (const Circuit& part : parts_) sum.add(part.gauge);
  return sum;
}

[[gnu::flatten]] void PowerMeter::catch_up(Circuit& circuit, Instant now) {
  if (now <= circuit.due) return;
  if (now > next_edge_) pass_edges(now);
  if (now > window_.next_stop()) window_.slide(whole(), now);
  circuit.window.slide(circuit.gauge, now);
  circuit.due = std::min(circuit.window.next_stop(), next_edge_);
}

Power PowerMeter::peak(Instant until) const {
  History total = history(Equipment{}, until);
  for (std::size_t part = 1; part < parts_.size(); ++part) {
    const std::vector<Power> more = history(static_cast<Equipment>(part), until).averages;
    std::transform(more.begin(), more.end(), total.averages.begin(), total.averages.begin(),
                   std::plus());
  }
  return with_long_intervals(window_.peak(whole(), until), total);
}

Power PowerMeter::peak(Equipment equipment, Instant until) const {
  const Circuit& part = parts_.at(static_cast<std::size_t>(equipment));
  return with_long_intervals(part.window.peak(part.gauge, until), history(equipment, until));
}

PowerMeter::Readings PowerMeter::readings_at(Instant time) const {
  Readings readings = in_skips_;
  for (std::size_t part = 0; part < parts_.size(); ++part)
    readings.at(part) += parts_.at(part).gauge.integral_at(time);
  return readings;
}

Energy PowerMeter::energy(Instant until) const {
  const Readings readings = readings_at(until);
  constexpr Duration picosecond{1};
  return PowerGauge::average(
             std::accumulate(readings.begin(), readings.end(), PowerGauge::Integral{0}),
             picosecond) *
         picosecond;
}

void PowerMeter::count(Ledger& ledger, Instant now) {
  pass_edges(now);
  const Readings before = readings_at(now);
  Readings gained{};
  for (std::size_t part = 0; part < parts_.size(); ++part)
    gained.at(part) = ledger.gain(before.at(part));
  const Duration length = ledger.skip().length;
  while (length > next_edge_ - now) {
    Readings readings = before;
    for (std::size_t part = 0; part < parts_.size(); ++part)
      readings.at(part) += gained.at(part) / length.value() * (next_edge_ - now).value();
    add_edge(readings);
  }
  for (std::size_t part = 0; part < parts_.size(); ++part) in_skips_.at(part) += gained.at(part);
  skipped_ += length;
  next_edge_ -= length;
  for (Circuit& part : parts_) part.due = std::min(part.due, next_edge_);
}

void PowerMeter::pass_edges(Instant now) {
  while (now > next_edge_) add_edge(readings_at(next_edge_));
}

void PowerMeter::add_edge(const Readings& readings) {
  at_edges_.push_back(readings);
  if (at_edges_.size() == most_intervals) {
    for (std::size_t kept = 0; kept < most_intervals / 2; ++kept)
      at_edges_[kept] = at_edges_[(2 * kept) + 1];
    at_edges_.resize(most_intervals / 2);
    interval_ += interval_;
  }
  next_edge_ += interval_;
}

PowerMeter::History PowerMeter::history(Equipment equipment, Instant until) const {
  PowerMeter finished = *this;
  finished.pass_edges(until);
  const auto part = static_cast<std::size_t>(equipment);
  const PowerGauge::Integral whole = readings_at(until).at(part);
  until += skipped_;
  History history{finished.interval_, {}};
  PowerGauge::Integral before = 0;
  Instant begin;
  for (const Readings& readings : finished.at_edges_) {
    // What is left at the end may be shorter than the window, and must not show as a peak. It
    // then has one average with the interval before it.
    const Instant end = begin + history.interval;
    if (history.interval >= PeakWindow::length && until - end < PeakWindow::length) break;
    history.averages.push_back(PowerGauge::average(readings.at(part) - before, history.interval));
    before = readings.at(part);
    begin = end;
  }
  if (until > begin) {
    history.averages.resize(finished.at_edges_.size() + 1,
                            PowerGauge::average(whole - before, until - begin));
  }
  return history;
}

}  // namespace nearside
