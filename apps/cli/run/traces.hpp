#pragma once

#include <optional>
#include <string>
#include <vector>

#include "apps/cli/run/outputs.hpp"
#include "platform/sim/latency_csv.hpp"
#include "platform/sim/perfetto_tracer.hpp"
#include "platform/sim/vcd_tracer.hpp"

namespace nearside {

/// Throws InputError for a trace's filter that matches no component.
void check_filters(const Simulation& simulation, const Options& options);

/// The files that follow one run as it goes: waveforms, timeline and latencies.
class Traces {
 public:
  /// The simulation's system must have been built.
  Traces(const Simulation& simulation, const Job& job, const PlannedRun& run,
         const Options& options, const RunFiles& files);
  Traces(const Traces&) = delete;
  Traces& operator=(const Traces&) = delete;
  ~Traces() = default;

  /// One for each file that was asked for.
  std::vector<Tracer*> tracers();
  /// After the run. Completes the files, and warns of any that shows less than was asked for.
  void finish() const;

 private:
  void warn_if_empty(const char* option, const char* noun, const TraceSelection& selection) const;

  const Simulation& simulation_;
  const Options& options_;
  const RunFiles& files_;
  Placement placement_;
  std::vector<std::string> phases_;
  std::optional<VcdTracer> vcd_;
  std::optional<PerfettoTracer> perfetto_;
  std::optional<LatencyCsv> latency_;
};

}  // namespace nearside
