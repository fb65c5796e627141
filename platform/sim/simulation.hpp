#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "platform/sim/agenda.hpp"
#include "platform/sim/energy_monitor.hpp"
#include "platform/sim/tenant.hpp"

namespace nearside {

/// Two counts that must be equal when a run ends, such as requests issued and completed.
struct Account {
  std::string what;
  std::uint64_t in = 0;
  std::uint64_t out = 0;
};

/// What the models of one run share: the agenda, and the books that they all keep.
/// It must outlive them.
class Simulation {
 public:
  Simulation() = default;
  /// By default it has one tenant, with no limits.
  explicit Simulation(std::vector<Tenant> tenants) : tenants_(std::move(tenants)) {
    if (tenants_.size() > 1) agenda_.critical_path().share_among_tenants();
  }

  Agenda& agenda() { return agenda_; }
  /// See CriticalPath::cause. The class and the keys are those of the part that is being added.
  Cause& cause(const std::string& group, const std::string& name,
               const std::vector<std::string>& keys = {}) {
    return agenda_.critical_path().cause(part_->class_of(group), part_->class_of(name), keys,
                                         part_->keys);
  }
  [[nodiscard]] const CriticalPath& critical_path() const { return agenda_.critical_path(); }
  /// The hardware's time.
  [[nodiscard]] Instant now() const { return agenda_.now(); }
  /// That of programs and results, which also holds what a fast-forward has skipped.
  [[nodiscard]] Instant elapsed() const { return now() + skipped_; }
  [[nodiscard]] Duration skipped() const { return skipped_; }

  /// For a fast-forward, before anything is built.
  void open_ledger() { has_ledger_ = true; }
  /// Whatever has a figure that results show, or state that outlasts a sample, adds it here.
  void on_ledger(std::function<void(Ledger&)> count) {
    if (has_ledger_) counters_.push_back(std::move(count));
  }
  /// Takes the ledger through all of those, and makes its skip.
  void count(Ledger& ledger);

  /// Runs the kernel until nothing is left to do, and throws whatever stopped it early.
  void run();
  /// Throws SimulationError unless every account balances, every component is idle with an empty
  /// queue, and the times of each add up to the length of the run.
  void check_books() const;

  Account& open_account(std::string what);

  /// The components that are made from now on belong to this equipment.
  Simulation& adding(Equipment equipment) {
    being_added_ = equipment;
    return *this;
  }
  [[nodiscard]] Equipment equipment_being_added() const { return being_added_; }
  /// The same for the part that they belong to, which is at first the host.
  Simulation& adding(const Part& part) {
    part_ = &part;
    return *this;
  }
  [[nodiscard]] const Part& part_being_added() const { return *part_; }
  /// Adds a part to the graph, unless it has one of that name. Returns the one in the graph.
  Part& part(const Part& wanted);
  [[nodiscard]] const std::deque<Part>& parts() const { return parts_; }

  /// For what varies by chance in the hardware. It must be set before that is built.
  void set_seed(std::uint64_t seed) { seed_ = seed; }
  /// Another for each component.
  [[nodiscard]] std::uint64_t seed_for_next_component() const {
    return (seed_ << 32U) ^ seed_ ^ (monitors_.size() << 8U);
  }

  /// Called by a monitor's constructor. Returns its index.
  std::size_t enrol(EnergyMonitor& monitor);
  [[nodiscard]] const std::vector<EnergyMonitor*>& monitors() const { return monitors_; }
  /// Of the whole system, up to now.
  [[nodiscard]] Energy energy() const;
  PowerMeter& meter() { return meter_; }
  [[nodiscard]] const PowerMeter& meter() const { return meter_; }

  [[nodiscard]] const std::vector<Tenant>& tenants() const { return tenants_; }
  Tenant& tenant(std::size_t index) { return tenants_[index]; }
  /// That of the running callback.
  Tenant& tenant() { return tenants_[agenda_.origin().tenant]; }
  /// Agenda::after for a wait of that tenant's own, which ends with the run if it is in the
  /// background.
  void wait(Duration delay, Cause& cause, Callback callback) {
    if (tenant().policy().is_background) {
      agenda_.after_timeout(delay, cause, callback);
    } else {
      agenda_.after(delay, cause, callback);
    }
  }
  /// The cause of that tenant's waits for its limits.
  Cause& throttling();
  void tenant_changed(std::size_t tenant, bool running);
  /// Gives it to its tenant, and if that counts it, to the tracers.
  void record(const RequestRecord& request);
  /// Each one's share of all that the components have drawn while they were busy.
  [[nodiscard]] std::vector<Energy> active_energy_by_tenant() const;

  void add_tracer(Tracer& tracer);
  [[nodiscard]] const std::vector<Tracer*>& tracers() const { return tracers_; }

 private:
  void log(const RequestRecord& request);

  Agenda agenda_{"agenda"};
  std::deque<Account> accounts_;
  std::vector<EnergyMonitor*> monitors_;
  PowerMeter meter_;
  Equipment being_added_ = Equipment::hosts;
  std::deque<Part> parts_{{"host", "host", "", 1, "", {}, ""}};
  const Part* part_ = &parts_.front();
  std::vector<Tracer*> tracers_;
  std::vector<Tenant> tenants_ = std::vector<Tenant>(1);
  std::optional<Instant> first_runs_until_;  ///< None until it has started.
  std::vector<Cause*> throttling_;           ///< By tenant. Each is made when it is first needed.
  std::uint64_t seed_ = 1;
  bool has_ledger_ = false;
  std::vector<std::function<void(Ledger&)>> counters_;
  Duration skipped_;
};

/// The name of a leaf inside a module.
inline std::string leaf_name(const sc_core::sc_module& module, const std::string& leaf) {
  return std::string(module.name()) + "." + leaf;
}

}  // namespace nearside
