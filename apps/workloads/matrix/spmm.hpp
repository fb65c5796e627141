#pragma once

#include <memory>

#include "apps/workloads/workload.hpp"

namespace nearside {

/// C = A B, with A and B in storage.
std::unique_ptr<Workload> make_spmm();

}  // namespace nearside
