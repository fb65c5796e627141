#pragma once

#include <memory>

#include "apps/workloads/workload.hpp"

namespace nearside {

/// The breadth-first tree of a graph whose lists of neighbours are in storage.
std::unique_ptr<Workload> make_bfs();

}  // namespace nearside
