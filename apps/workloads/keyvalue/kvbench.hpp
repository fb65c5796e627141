#pragma once

#include <memory>

#include "apps/workloads/workload.hpp"

namespace nearside {

/// See docs/workloads/kvbench.md.
std::unique_ptr<Workload> make_kvbench();

}  // namespace nearside
