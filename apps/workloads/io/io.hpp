#pragma once

#include <memory>

#include "apps/workloads/workload.hpp"

namespace nearside {

/// Generated block requests, described in fio's words by keys or by a job file.
std::unique_ptr<Workload> make_io();

}  // namespace nearside
