#pragma once

#include "platform/sim/simulation.hpp"

namespace nearside {

/// What held a finished run back: the busiest component, or a buffer that starved them all.
const EnergyMonitor& find_bottleneck(const Simulation& simulation);

}  // namespace nearside
