#include "platform/sim/power_meter.hpp"

namespace nearside {

void PowerMeter::catch_up(Instant now) {
  whole_.note();
  for (Gauge& part : parts_) part.peak.note();
  pass_edges(now);
  quiet_until_ = next_edge_;
}

PowerMeter PowerMeter::at(Instant until) const {
  PowerMeter later = *this;
  if (until > quiet_until_) later.catch_up(until);
  return later;
}

Power PowerMeter::peak(Instant until) const {
  return at(until).whole_.power();
}

Power PowerMeter::peak(Equipment equipment, Instant until) const {
  return at(until).parts_.at(static_cast<std::size_t>(equipment)).peak.power();
}

void PowerMeter::pass_edges(Instant now) {
  while (now > next_edge_) {
    Readings& readings = at_edges_.emplace_back();
    for (std::size_t part = 0; part < parts_.size(); ++part)
      readings.at(part) = parts_.at(part).integral_at(next_edge_);
    if (at_edges_.size() == most_intervals) {
      for (std::size_t kept = 0; kept < most_intervals / 2; ++kept)
        at_edges_[kept] = at_edges_[(2 * kept) + 1];
      at_edges_.resize(most_intervals / 2);
      interval_ += interval_;
    }
    next_edge_ += interval_;
  }
}

PowerMeter::History PowerMeter::history(Equipment equipment, Instant until) const {
  const PowerMeter finished = at(until);
  const auto part = static_cast<std::size_t>(equipment);
  History history{finished.interval_, {}};
  Integral before = 0;
  Instant begin;
  const auto close_interval = [&](Integral reading, Instant end) {
    history.averages.emplace_back(static_cast<double>(reading - before) / steps_in_a_watt /
                                  static_cast<double>((end - begin).value()));
    before = reading;
    begin = end;
  };
  for (const Readings& readings : finished.at_edges_)
    close_interval(readings.at(part), begin + history.interval);
  if (until > begin) close_interval(parts_.at(part).integral_at(until), until);
  return history;
}

}  // namespace nearside
