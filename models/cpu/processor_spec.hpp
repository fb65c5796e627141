#pragma once

#include <cstdint>

#include "platform/api/work.hpp"
#include "platform/core/parameters.hpp"

namespace nearside {

/// Identical cores that take a fixed number of cycles for each kind of operation.
struct ProcessorSpec {
  std::uint32_t cores = 0;
  Frequency clock;
  PerOperation cycles;
  Power dynamic_power;
  Power static_power;
  double gates = 0;
  double rated_gates = 0;

  void declare(Parameters& keys);

  /// How many of the cores share the work.
  [[nodiscard]] std::uint32_t cores_for(const Work& work) const;
  [[nodiscard]] Duration time_for(const Work& work) const;
  [[nodiscard]] Power idle_core_power() const;
  [[nodiscard]] Power busy_core_power() const;
};

}  // namespace nearside
