#pragma once

#include <memory>

#include "apps/workloads/workload.hpp"

namespace nearside {

/// See docs/workloads/ycsb.md.
std::unique_ptr<Workload> make_ycsb();

}  // namespace nearside
