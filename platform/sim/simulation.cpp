#include "platform/sim/simulation.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <utility>

#include "platform/core/error.hpp"
#include "platform/sim/sanitizer.hpp"

namespace nearside {

void Simulation::run() {
  sc_core::sc_start();
  note_return_to_main_stack();
  agenda_.rethrow_failure();
  for (Tracer* tracer : tracers_) tracer->run_ended(now());
}

void Simulation::check_books() const {
  std::string faults;
  for (const Account& account : accounts_) {
    if (account.in != account.out) {
      faults += fmt::format("\n  {}: {} in, {} out", account.what, account.in, account.out);
    }
  }
  const double seconds = to_seconds(elapsed());
  for (const EnergyMonitor* monitor : monitors_) {
    const std::string& name = monitor->component().name;
    if (monitor->units_in_use() != 0 || monitor->queue_depth() != 0) {
      faults += fmt::format("\n  {}: {} still in use, {} still waiting", name,
                            monitor->units_in_use(), monitor->queue_depth());
    }
    const Usage usage = monitor->usage(now());
    const double accounted = usage.busy_seconds + usage.held_seconds + usage.idle_seconds;
    if (std::abs(accounted - seconds) > seconds * 1e-12) {
      faults += fmt::format("\n  {}: busy or idle for {} s of {} s", name, accounted, seconds);
    }
  }
  if (!faults.empty()) throw SimulationError("the books do not balance:" + faults);
}

void Simulation::count(Ledger& ledger) {
  for (const auto& count : counters_) count(ledger);
  for (Tenant& each : tenants_) each.count(ledger);
  agenda_.critical_path().count(ledger);
  meter_.count(ledger, now());
  skipped_ += ledger.skip().length;
}

Account& Simulation::open_account(std::string what) {
  return accounts_.emplace_back(Account{std::move(what), 0, 0});
}

Part& Simulation::part(const Part& wanted) {
  for (Part& known : parts_) {
    if (known.name == wanted.name) return known;
  }
  return parts_.emplace_back(wanted);
}

void Simulation::add_tracer(Tracer& tracer) {
  tracers_.push_back(&tracer);
  for (EnergyMonitor* monitor : monitors_) monitor->watch();
}

std::size_t Simulation::enrol(EnergyMonitor& monitor) {
  monitors_.push_back(&monitor);
  return monitors_.size() - 1;
}

Energy Simulation::energy() const {
  Energy total;
  for (const EnergyMonitor* monitor : monitors_) total += monitor->usage(now()).energy();
  return total;
}

// What is merely on while any tenant works, such as a host's uncore, goes by the work that the same
// kind of equipment did for each.
std::vector<Energy> Simulation::active_energy_by_tenant() const {
  std::array<Energy, equipment_names.size()> active{};
  for (const EnergyMonitor* monitor : monitors_)
    active.at(static_cast<std::size_t>(monitor->equipment())) +=
        monitor->usage(now()).active_energy;
  std::vector<Energy> shares(tenants_.size());
  for (std::size_t kind = 0; kind < active.size(); ++kind) {
    const auto equipment = static_cast<Equipment>(kind);
    double all = 0;
    for (const Tenant& each : tenants_) all += each.charged(equipment).value();
    for (std::size_t index = 0; index < tenants_.size(); ++index) {
      shares[index] += active.at(kind) * (all > 0 ? tenants_[index].charged(equipment).value() / all
                                                  : 1 / static_cast<double>(tenants_.size()));
    }
  }
  return shares;
}

Cause& Simulation::throttling() {
  throttling_.resize(tenants_.size());
  Cause*& cause = throttling_[agenda_.origin().tenant];
  if (cause != nullptr) return *cause;
  const TenantPolicy& policy = tenant().policy();
  cause = &agenda_.critical_path().cause(
      "", "the rate limit of " + policy.name,
      {"tenants." + policy.name + (policy.rate ? ".rate" : ".rate_iops")});
  return *cause;
}

void Simulation::tenant_changed(std::size_t tenant, bool running) {
  if (tenant == 0) first_runs_until_ = running ? Timetable::never : elapsed();
  for (Tracer* tracer : tracers_) tracer->tenant_changed(tenant, running, now());
}

void Simulation::record(const RequestRecord& request) {
  if (skipped_ == Duration()) {
    log(request);
    return;
  }
  RequestRecord later = request;
  later.issued += skipped_;
  later.completed += skipped_;
  log(later);
}

// A program by itself is traced as it would measure itself.
void Simulation::log(const RequestRecord& request) {
  const bool meets_first = request.origin.tenant > 0 && first_runs_until_ &&
                           request.issued - request.late <= *first_runs_until_;
  if (!tenants_[request.origin.tenant].record(request, meets_first)) return;
  if (tenants_.size() > 1 ? request.origin.is_behind_cache : request.is_to_cache) return;
  for (Tracer* tracer : tracers_)
    tracer->request_completed(tenants_.size() > 1 ? request.from_arrival() : request);
}

}  // namespace nearside
