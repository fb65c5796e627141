#include "platform/sim/simulation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "platform/api/key_value_client.hpp"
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
  const double elapsed = to_seconds(now());
  for (const EnergyMonitor* monitor : monitors_) {
    const std::string& name = monitor->component().name;
    if (monitor->units_in_use() != 0 || monitor->queue_depth() != 0) {
      faults += fmt::format("\n  {}: {} still in use, {} still waiting", name,
                            monitor->units_in_use(), monitor->queue_depth());
    }
    const Usage usage = monitor->usage(now());
    const double accounted = usage.busy_seconds + usage.held_seconds + usage.idle_seconds;
    if (std::abs(accounted - elapsed) > elapsed * 1e-12) {
      faults += fmt::format("\n  {}: busy or idle for {} s of {} s", name, accounted, elapsed);
    }
  }
  if (!faults.empty()) throw SimulationError("the books do not balance:" + faults);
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

std::size_t Simulation::enrol(const EnergyMonitor& monitor) {
  monitors_.push_back(&monitor);
  return monitors_.size() - 1;
}

Energy Simulation::energy() const {
  Energy total;
  for (const EnergyMonitor* monitor : monitors_) total += monitor->usage(now()).energy();
  return total;
}

void Simulation::count_from(Instant start) {
  warm_up_ = warm_up_ + std::max(start, now()) - std::max(counted_from_, now());
  counted_from_ = start;
}

void Simulation::record(const RequestRecord& request) {
  if (request.kind() != reported_ || request.completed < counted_from_) return;
  RequestTotals* totals = &requests_.at(static_cast<std::size_t>(request.access));
  if (request.key_value != nullptr) {
    CommandTotals& command = commands_[request.key_value->request.command];
    ++command.statuses[request.key_value->reply.status];
    totals = &command.requests;
  }
  totals->latencies.add(request.latency());
  totals->bytes += request.size;
  for (Tracer* tracer : tracers_) tracer->request_completed(request);
}

}  // namespace nearside
