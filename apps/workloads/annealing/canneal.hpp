#pragma once

#include <memory>

#include "apps/workloads/workload.hpp"

namespace nearside {

/// Simulated annealing of a netlist in storage, which is updated through a cache.
std::unique_ptr<Workload> make_canneal();

}  // namespace nearside
