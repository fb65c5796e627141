#pragma once

// Public: what a workload of your own is made of. docs/guide/embedding.md lists the names.

#include <nlohmann/json.hpp>

#include "apps/workloads/target.hpp"
#include "apps/workloads/workload.hpp"
#include "platform/api/program.hpp"
#include "platform/api/waiting.hpp"
#include "platform/core/error.hpp"
