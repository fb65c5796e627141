#pragma once

#include <cstdint>
#include <string>

#include "models/compute/pipeline/pipeline_spec.hpp"
#include "platform/api/work.hpp"
#include "platform/core/parameters.hpp"

namespace nearside {

/// What prices the instructions of a compiled program.
enum class TimingModel : std::uint8_t { fixed, pipeline };

/// Identical cores. Counted operations take a fixed number of cycles for each kind, and the
/// instructions of a compiled program either do the same or go through a pipeline.
struct ProcessorSpec {
  std::uint32_t cores = 0;
  Frequency clock;
  PerOperation cycles;
  double share_cycles = 0;
  double request_cycles = 0;
  TimingModel timing = TimingModel::fixed;
  PipelineSpec pipeline;  ///< Filled only if the timing asks for it.
  Power dynamic_power;
  Power static_power;
  double gates = 0;
  double rated_gates = 0;
  std::string prefix;  ///< Of its keys.

  /// Reads the timing of the processor under `group`, which decides what other keys it has.
  void choose(Config& config, const std::string& group);
  void declare(Parameters& keys);
  /// Throws InputError for values that cannot work together.
  void check(const Config& config) const;

  /// How many of the cores share the work.
  [[nodiscard]] std::uint32_t cores_for(const Work& work) const;
  [[nodiscard]] double cycles_for(const Work& work) const;
  /// For which all of those cores wait, while the first deals it out and merges their results.
  [[nodiscard]] double sharing_cycles(const Work& work) const;
  [[nodiscard]] Duration time_for(const Work& work) const;
  [[nodiscard]] Power idle_core_power() const;
  [[nodiscard]] Power busy_core_power() const;
};

}  // namespace nearside
