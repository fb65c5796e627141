#pragma once

// Public: a scenario of your own, with your workloads and components. See docs/guide/embedding.md.

#include <nearside/component.hpp>
#include <nearside/workload.hpp>

#include "apps/cli/run/additions.hpp"
#include "models/builder/builder.hpp"
