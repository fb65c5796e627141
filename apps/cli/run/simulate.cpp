#include "apps/cli/run/simulate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "apps/cli/run/cost.hpp"
#include "apps/cli/run/diagnosis.hpp"
#include "apps/cli/run/run_description.hpp"
#include "apps/cli/run/tenant_results.hpp"
#include "apps/cli/run/traces.hpp"
#include "models/builder/part_types.hpp"
#include "platform/core/warnings.hpp"
#include "platform/runtime/runtime.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

/// The one system of this process, which is never taken down: SystemC searches all its ports for
/// each one that is destroyed, and with thousands of drives that takes longer than the run.
const System& build_system(Simulation& simulation, const Job& job, const Machine& machine) {
  static const System* const system = new System(simulation, job.system, machine);

  return *system;
}

std::vector<Tenant> tenants_of(const PlannedRun& run) {
  std::vector<Tenant> tenants;
  tenants.reserve(run.programs.size());
  for (const PlannedProgram& planned : run.programs) {
    tenants.emplace_back(planned.policy, planned.program->reports_key_values()
                                             ? RequestKind::key_value
                                             : RequestKind::block);
  }
  return tenants;
}

/// A run's system with its tenants, ready to start.
struct Stand {
  Stand(const Job& job, const PlannedRun& run, const Options& options, SkipPolicy skips)
      : simulation(tenants_of(run)),
        system(build(job, run, options)),
        runtime(simulation, system, run.phases()) {
    check_filters(simulation, options);
    if (options.fast_forward) runtime.allow_skips(skips);
    for (std::uint16_t index = 0; tenants.size() < run.programs.size(); ++index) {
      TenantRun& tenant =
          tenants.emplace_back(job.tenants[index], run.programs[index], system, index);
      tasks.push_back({index, &tenant.system, [&tenant](Context& host) { tenant.run_pass(host); },
                       tenant.job.spec.start, run.phase_prefix(index)});
    }
    precondition(job, tenants);
  }

  const System& build(const Job& job, const PlannedRun& run, const Options& options) {
    // Other people's modules and workloads may keep time with the kernel.
    if (added_part_types().empty() && !options.has_own_workloads) simulation.agenda().run_alone();
    simulation.set_seed(options.seed);
    if (options.fast_forward) simulation.open_ledger();
    return build_system(simulation, job, run.first().machine);
  }

  /// On a terminal, by the `pages` that the first of the tasks will do.
  void run_with_progress(std::string label, double pages, const Stopwatch& command,
                         Duration least_time = {}) {
    ProgressLine progress(std::move(label), command);
    if (StatusLine::is_on_terminal()) {
      simulation.agenda().set_heartbeat([&] {
        progress.update(simulation.elapsed(),
                        static_cast<double>(runtime.tenancies().front().pages_done()), pages);
      });
    }
    runtime.run(tasks, least_time);
  }

  Simulation simulation;
  const System& system;
  std::deque<TenantRun> tenants;
  Runtime runtime;
  std::vector<TenantTask> tasks;
};

/// Of the drives of the first tenant.
void warn_outside_calibration(const Runtime& runtime, const System& system) {
  const std::string& drives = runtime.tenancies().front().tenant().policy().drives;
  const std::optional<FlashCounts> counts = system.flash_counts();
  if (!counts || counted_time(runtime.tenancies().front()) == Duration()) return;
  const auto use_of = [&](Access access) {
    const std::size_t writes = access == Access::write ? 1 : 0;
    double outstanding = 0;
    for (const Tenancy& tenancy : runtime.tenancies()) {
      const Tenant& tenant = tenancy.tenant();
      if (tenant.policy().drives != drives) continue;
      const RequestLog* as_issued = tenant.requests_as_issued();
      const DurationHistogram& latencies =
          (as_issued != nullptr ? *as_issued : tenant.requests()).of(access).latencies;
      // By Little's law.
      outstanding += ratio(static_cast<double>(latencies.count()) * latencies.mean_seconds(),
                           to_seconds(counted_time(tenancy)));
    }
    return CalibrationSpec::Use{counts->commands[writes], counts->jumps[writes],
                                counts->bytes[writes], outstanding / system.spec().data().count};
  };
  const std::vector<std::string> gaps = system.spec().ssd.calibrated.not_covered(
      use_of(Access::read), use_of(Access::write), counts->pages_moved > 0);
  if (!gaps.empty())
    warn({},
         "this run is outside what the drive was calibrated for: " + list_in_words(gaps, "and"));
}

void warn_of_tenants(const Job& job, const Runtime& runtime) {
  for (std::size_t index = 0; index < job.tenants.size() && job.tenants.size() > 1; ++index) {
    const TenantSpec& spec = job.tenants[index].spec;
    const Tenancy& tenancy = runtime.tenancies()[index];
    if (spec.start > tenancy.started())
      warn(spec.where("start"),
           in_quotes(spec.name()) + " never ran, because the others had ended by its start");
    if (tenancy.tenant().lateness() * 10 > tenancy.ended() - tenancy.started()) {
      warn(spec.named_at,
           in_quotes(spec.name()) +
               " does not keep up with its rate, so its latency grows with the length of the run");
    }
  }
}

void warn_of_failures(const Runtime& runtime) {
  for (const Tenancy& tenancy : runtime.tenancies()) {
    const Tenant& tenant = tenancy.tenant();
    const std::string whose =
        runtime.tenancies().size() > 1 ? " of " + in_quotes(tenant.policy().name) : "";
    for (const auto& [status, count] : tenant.requests().failures()) {
      warn({}, fmt::format("{}{} failed with {}{}", counted(count, "request"), whose,
                           block_status_names.at(static_cast<std::size_t>(status)),
                           status == BlockStatus::capacity_exceeded
                               ? ": the drive's flash is full, because its data compresses too "
                                 "little for ssd.compression.addresses"
                               : ", and changed nothing"));
    }
  }
}

void warn_if_unsettled(const System& system) {
  if (system.spec().ssd.ftl.collection.is_paced) return;
  constexpr double leeway = 1.3;
  const std::optional<FlashCounts> counts = system.flash_counts();
  if (!counts || counts->settled_amplification == 0 || counts->bytes_written() == Bytes()) return;
  const double own = static_cast<double>(counts->bytes_programmed.value()) /
                     static_cast<double>(counts->bytes_written().value());
  const double settled = counts->settled_amplification;
  if (own < leeway * settled && settled < leeway * own) return;
  warn({},
       fmt::format("the run's write amplification is {:.2f}, where the load settles at {:.2f}; a "
                   "longer run, or ssd.gc.paced=true, comes nearer to that",
                   own, settled));
}

}  // namespace

void check_system(const Job& job, const Options& options) {
  Simulation simulation(std::vector<Tenant>(job.tenants.size()));
  build_system(simulation, job,
               job.runs.empty() ? job.system.machine() : job.runs.front().first().machine);
  check_filters(simulation, options);
}

Json simulate(const Job& job, const PlannedRun& run, const Options& options, const RunFiles& files,
              const Stopwatch& command, SkipPolicy skips) {
  Stand stand(job, run, options, skips);
  Simulation& simulation = stand.simulation;
  const PlannedProgram& first = run.first();
  Traces traces(simulation, job, run, options, files);
  for (Tracer* tracer : traces.tracers()) simulation.add_tracer(*tracer);
  stand.run_with_progress(to_text(first.placement), first.program->planned_pages(), command);
  traces.finish();
  warn_of_tenants(job, stand.runtime);
  warn_of_failures(stand.runtime);
  warn_if_unsettled(stand.system);
  warn_outside_calibration(stand.runtime, stand.system);

  Json result = describe_run(job, run, options);
  // To grow, an ordered object copies all that it holds, which may be a million components.
  constexpr std::size_t most_fields = 128;
  result.get_ref<Json::object_t&>().reserve(most_fields);
  add_measurements(result, simulation, stand.system, stand.runtime, first);
  add_cost(result, job.system);
  add_tenants(result, job, run, simulation, stand.runtime, stand.tenants);
  add_rests_on(result, simulation, stand.runtime.interval_of_first(), job, first);
  if (files.answer != nullptr && first.program->answer() != nullptr)
    first.program->answer()->write(*files.answer);
  if (files.answer != nullptr) files.answer->flush();
  if (!readings_noted().empty()) result["read_as"] = readings_noted();
  result["warnings"] = warnings_given();
  return result;
}

Json simulate_alone(const Job& job, std::size_t tenant, Duration time, const Options& options,
                    const Stopwatch& command, SkipPolicy skips) {
  Stand stand(job, job.runs.front(), options, skips);
  const PlannedProgram& planned = job.runs.front().programs[tenant];
  stand.tasks = {stand.tasks[tenant]};
  stand.run_with_progress(planned.policy.name + " alone", planned.program->planned_pages(), command,
                          planned.policy.is_background ? std::max(time, Duration(1)) : Duration());
  return tenant_figures(stand.runtime.tenancies().front());
}

}  // namespace nearside
