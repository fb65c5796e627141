#include "platform/sim/vcd_tracer.hpp"

#include <fmt/format.h>

#include <map>

namespace nearside {

using Type = VcdWriter::Type;

VcdTracer::VcdTracer(OutputFile& file, const Simulation& simulation,
                     const std::vector<std::string>& phases, const TraceSelection& selection)
    : InstantTracer(simulation, phases.size(), selection),
      writer_(file),
      components_(simulation.monitors().size()) {
  std::vector<const EnergyMonitor*> shown;
  for (const EnergyMonitor* monitor : simulation.monitors()) {
    if (selection.shows(monitor->component().name)) shown.push_back(monitor);
  }
  writer_.enter_scope("system");
  total_power_signal_ = writer_.declare("total_power_w", Type::real);
  total_energy_signal_ = writer_.declare("total_energy_j", Type::real);
  latency_signal_ = writer_.declare("request_latency_s", Type::real);
  if (simulation.tenants().size() > 1) declare_tenants(simulation.tenants());
  if (!phases.empty()) {
    writer_.enter_scope("phases");
    for (const std::string& phase : phases) phases_.push_back(writer_.declare(phase, Type::bit));
    writer_.leave_scope();
  }
  declare_scope("", shown);
  writer_.leave_scope();
  writer_.end_header();
}

void VcdTracer::declare_tenants(const std::vector<Tenant>& tenants) {
  writer_.enter_scope("tenants");
  for (const Tenant& tenant : tenants) {
    writer_.enter_scope(VcdWriter::identifier(tenant.policy().name));
    tenants_.push_back(
        {writer_.declare("running", Type::bit), writer_.declare("request_latency_s", Type::real),
         writer_.declare("requests", Type::real), writer_.declare("bytes", Type::real),
         writer_.declare("active_energy_j", Type::real)});
    writer_.leave_scope();
  }
  writer_.leave_scope();
}

/// Declares the `members`, whose names all start with `prefix`, grouped by their next part.
void VcdTracer::declare_scope(const std::string& prefix,
                              const std::vector<const EnergyMonitor*>& members) {
  std::vector<std::string> order;
  std::map<std::string, std::vector<const EnergyMonitor*>> children;
  for (const EnergyMonitor* member : members) {
    const std::string& name = member->component().name;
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

void VcdTracer::declare_component(const EnergyMonitor& monitor) {
  std::string legend = "state: 0 idle, 1 held";
  const std::vector<Activity>& activities = monitor.component().activities;
  for (std::size_t i = 0; i < activities.size(); ++i) {
    legend += fmt::format(", {} {}", static_cast<int>(activity_state(i)), activities[i].name);
  }
  writer_.comment(legend);
  components_[monitor.index()] = {
      writer_.declare("state", Type::integer), writer_.declare("in_use", Type::integer),
      writer_.declare("queue_depth", Type::integer), writer_.declare("power_w", Type::real),
      writer_.declare("energy_j", Type::real)};
}

void VcdTracer::request_completed(const RequestRecord& request) {
  InstantTracer::request_completed(request);
  latency_seconds_ = to_seconds(request.latency());
}

void VcdTracer::write_edge(Instant time) {
  writer_.move_to(time.value());
  writer_.mark();
}

void VcdTracer::write_component(const EnergyMonitor& monitor, Instant time) {
  const std::optional<ComponentSignals>& signals = components_[monitor.index()];
  if (!signals) return;
  writer_.move_to(time.value());
  writer_.set(signals->state, static_cast<std::uint32_t>(monitor.state()));
  writer_.set(signals->in_use, monitor.units_in_use());
  writer_.set(signals->queue_depth, static_cast<std::uint32_t>(monitor.queue_depth()));
  const Drawn& drawn = drawn_by(monitor);
  writer_.set_level(signals->power, drawn.power.value());
  writer_.set_real(signals->energy, drawn.energy_at(time).value());
}

void VcdTracer::write_tenant(std::size_t tenant, const TenantReading& reading, Instant time) {
  if (tenants_.empty()) return;
  const TenantSignals& signals = tenants_[tenant];
  writer_.move_to(time.value());
  writer_.set(signals.running, reading.is_running ? 1 : 0);
  writer_.set_real(signals.latency, to_seconds(reading.latency));
  writer_.set_real(signals.requests, static_cast<double>(reading.requests));
  writer_.set_real(signals.bytes, static_cast<double>(reading.bytes.value()));
  writer_.set_real(signals.energy, reading.active_energy.value());
}

void VcdTracer::write_totals(Instant time) {
  writer_.move_to(time.value());
  writer_.set_level(total_power_signal_, total().power.value());
  writer_.set_real(total_energy_signal_, total().energy_at(time).value());
  writer_.set_real(latency_signal_, latency_seconds_);
  for (std::size_t phase = 0; phase < phases_.size(); ++phase)
    writer_.set(phases_[phase], is_running(phase) ? 1 : 0);
}

}  // namespace nearside
