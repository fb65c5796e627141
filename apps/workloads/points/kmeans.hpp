#pragma once

#include <memory>

#include "apps/workloads/workload.hpp"

namespace nearside {

/// Lloyd's algorithm, on points in storage.
std::unique_ptr<Workload> make_kmeans();

}  // namespace nearside
