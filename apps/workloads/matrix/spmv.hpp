#pragma once

#include <memory>

#include "apps/workloads/workload.hpp"

namespace nearside {

/// y = A x, with A in storage and with x and y in the host's memory.
std::unique_ptr<Workload> make_spmv();

}  // namespace nearside
