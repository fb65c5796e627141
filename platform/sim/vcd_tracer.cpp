#include "platform/sim/vcd_tracer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

namespace nearside {

using Type = VcdWriter::Type;

VcdTracer::VcdTracer(OutputFile& file, const std::vector<const EnergyMonitor*>& monitors,
                     const std::vector<std::string>& phases, VcdSelection selection)
    : writer_(file), selection_(std::move(selection)), watched_(monitors.size()) {
  std::vector<Watched*> shown;
  for (const EnergyMonitor* monitor : monitors) {
    Watched& watched = watched_[monitor->index()];
    watched.monitor = monitor;
    watched.power = monitor->power();
    total_power_ += watched.power;
    if (selection_.shows(monitor->component().name)) shown.push_back(&watched);
  }
  writer_.enter_scope("system");
  total_power_signal_ = writer_.declare("total_power_w", Type::real);
  total_energy_signal_ = writer_.declare("total_energy_j", Type::real);
  latency_signal_ = writer_.declare("request_latency_s", Type::real);
  if (!phases.empty()) {
    writer_.enter_scope("phases");
    for (const std::string& phase : phases) phases_.push_back({writer_.declare(phase, Type::bit)});
    writer_.leave_scope();
  }
  declare_scope("", shown);
  writer_.leave_scope();
  writer_.end_header();
}

/// Declares the `members`, whose names all start with `prefix`, grouped by their next part.
void VcdTracer::declare_scope(const std::string& prefix, const std::vector<Watched*>& members) {
  std::vector<std::string> order;
  std::map<std::string, std::vector<Watched*>> children;
  for (Watched* member : members) {
    const std::string& name = member->monitor->component().name;
    if (name.size() < prefix.size()) {
      declare_component(*member);
      continue;
    }
    const std::string part =
        name.substr(prefix.size(), name.find('.', prefix.size()) - prefix.size());
    if (children.count(part) == 0) order.push_back(part);
    children[part].push_back(member);
  }
  for (const std::string& part : order) {
    writer_.enter_scope(part);
    declare_scope(prefix + part + ".", children[part]);
    writer_.leave_scope();
  }
}

void VcdTracer::declare_component(Watched& watched) {
  std::string legend = "state: 0 idle, 1 held";
  const std::vector<Activity>& activities = watched.monitor->component().activities;
  for (std::size_t i = 0; i < activities.size(); ++i) {
    legend += fmt::format(", {} {}", static_cast<int>(activity_state(i)), activities[i].name);
  }
  writer_.comment(legend);
  watched.signals = {
      writer_.declare("state", Type::integer), writer_.declare("in_use", Type::integer),
      writer_.declare("queue_depth", Type::integer), writer_.declare("power_w", Type::real),
      writer_.declare("energy_j", Type::real)};
}

void VcdTracer::will_change(const EnergyMonitor& monitor, Instant now) {
  advance_to(now);
  Watched& watched = watched_[monitor.index()];
  if (!std::exchange(watched.changed, true)) changed_.push_back(&watched);
}

void VcdTracer::request_completed(const RequestRecord& request) {
  advance_to(request.completed);
  latency_ = request.latency();
}

void VcdTracer::phase_changed(std::size_t phase, bool running, Instant now) {
  advance_to(now);
  phases_.at(phase).running = running;
}

void VcdTracer::run_ended(Instant end) {
  advance_to(end);
  close_instant();
  if (!window_closed_ && end >= selection_.from) write_everything(end);
}

void VcdTracer::advance_to(Instant now) {
  if (now == instant_ || window_closed_) return;
  close_instant();
  // Nothing changes between the two instants, so the monitors hold for any time in between.
  if (!window_opened_ && now > selection_.from) {
    write_everything(selection_.from);
    window_opened_ = true;
  }
  if (now > selection_.to) {
    write_everything(selection_.to);
    window_closed_ = true;
  }
  total_energy_ += total_power_ * (now - instant_);
  instant_ = now;
}

void VcdTracer::close_instant() {
  const bool writing = window_opened_ && !window_closed_;
  for (Watched* watched : changed_) {
    const Power power = watched->monitor->power();
    total_power_ += power - std::exchange(watched->power, power);
    watched->changed = false;
    if (writing) write_component(*watched, instant_);
  }
  changed_.clear();
  if (writing) write_totals(instant_);
}

void VcdTracer::write_everything(Instant time) {
  writer_.mark(time.value());
  for (const Watched& watched : watched_) write_component(watched, time);
  write_totals(time);
}

void VcdTracer::write_component(const Watched& watched, Instant time) {
  if (!watched.signals) return;
  const ComponentSignals& signals = *watched.signals;
  const EnergyMonitor& monitor = *watched.monitor;
  writer_.set(time.value(), signals.state, static_cast<int>(monitor.state()));
  writer_.set(time.value(), signals.in_use, monitor.units_in_use());
  writer_.set(time.value(), signals.queue_depth, static_cast<double>(monitor.queue_depth()));
  writer_.set(time.value(), signals.power, watched.power.value());
  writer_.set(time.value(), signals.energy, monitor.usage(time).energy().value());
}

void VcdTracer::write_totals(Instant time) {
  const Energy energy = total_energy_ + total_power_ * (time - instant_);
  writer_.set(time.value(), total_power_signal_, total_power_.value());
  writer_.set(time.value(), total_energy_signal_, energy.value());
  writer_.set(time.value(), latency_signal_, to_seconds(latency_));
  for (const PhaseSignal& phase : phases_) {
    writer_.set(time.value(), phase.signal, phase.running ? 1 : 0);
  }
}

}  // namespace nearside
