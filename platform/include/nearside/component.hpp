#pragma once

// Public: what a component of your own is made of. docs/guide/embedding.md lists the names.

#include "platform/core/error.hpp"
#include "platform/core/parameters.hpp"
#include "platform/core/transfer_timer.hpp"
#include "platform/core/units.hpp"
#include "platform/sim/ports.hpp"
#include "platform/sim/protocols.hpp"
#include "platform/sim/resource.hpp"
#include "platform/sim/simulation.hpp"
