#include "apps/cli/run/traces.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "platform/sim/gtkwave_save.hpp"

namespace nearside {
namespace {

void check_filter(const Simulation& simulation, const char* option, const std::string& pattern) {
  const std::vector<EnergyMonitor*>& monitors = simulation.monitors();
  const auto matches = [&pattern](const EnergyMonitor* monitor) {
    return matches_component(pattern, monitor->component().name);
  };
  if (std::any_of(monitors.begin(), monitors.end(), matches)) return;
  throw InputError(
      Location::named(fmt::format("{} {}", option, pattern)),
      fmt::format("no component matches; they have names such as {} and {}",
                  monitors.front()->component().name, monitors.back()->component().name));
}

}  // namespace

void check_filters(const Simulation& simulation, const Options& options) {
  for (const std::string& pattern : options.vcd_selection.patterns)
    check_filter(simulation, "--vcd-filter", pattern);
  for (const std::string& pattern : options.perfetto_selection.patterns)
    check_filter(simulation, "--perfetto-filter", pattern);
}

Traces::Traces(const Simulation& simulation, const Job& job, const PlannedRun& run,
               const Options& options, const RunFiles& files)
    : simulation_(simulation),
      options_(options),
      files_(files),
      placement_(run.first().placement),
      phases_(run.phases()) {
  if (files.vcd != nullptr) vcd_.emplace(*files.vcd, simulation, phases_, options.vcd_selection);
  if (files.perfetto != nullptr) {
    perfetto_.emplace(*files.perfetto, fmt::format("{}, on the {}", job.title, to_text(placement_)),
                      simulation, phases_, options.perfetto_selection, options.perfetto_limit);
  }
  if (files.latency != nullptr) latency_.emplace(*files.latency, simulation.tenants());
}

std::vector<Tracer*> Traces::tracers() {
  std::vector<Tracer*> all;
  if (vcd_) all.push_back(&*vcd_);
  if (perfetto_) all.push_back(&*perfetto_);
  if (latency_) all.push_back(&*latency_);
  return all;
}

void Traces::finish() const {
  warn_if_empty("--vcd-window", "waveform", options_.vcd_selection);
  warn_if_empty("--perfetto-window", "timeline", options_.perfetto_selection);
  if (const std::optional<Instant> cut = perfetto_ ? perfetto_->end_of_detail() : std::nullopt) {
    warn(Location::named("--perfetto"),
         fmt::format("the timeline on the {} reached its size limit at {} of {}, and shows no "
                     "components after that; see --perfetto-window, --perfetto-filter and "
                     "--perfetto-limit",
                     to_text(placement_), with_prefix(to_seconds(*cut), "s"),
                     with_prefix(to_seconds(simulation_.now()), "s")));
  }
  if (files_.gtkwave_save != nullptr) {
    write_gtkwave_save(*files_.gtkwave_save, files_.vcd_path, simulation_, phases_,
                       options_.vcd_selection);
  }
  for (OutputFile* file : files_.traces()) {
    if (file != nullptr) file->flush();
  }
}

void Traces::warn_if_empty(const char* option, const char* noun,
                           const TraceSelection& selection) const {
  if (selection.from <= simulation_.now()) return;
  warn(Location::named(option), fmt::format("the {} is empty, because the run ended at {}", noun,
                                            with_prefix(to_seconds(simulation_.now()), "s")));
}

}  // namespace nearside
