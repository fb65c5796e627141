#pragma once

#include "models/builder/system_spec.hpp"

namespace nearside {

/// For a compiled program. No real core runs one for under 3 pJ a cycle, so a processor that would
/// gets the size and powers of the rv64-coproc preset, at its own clock. Returns whether any did;
/// the configuration must then be bound again.
bool give_real_cores(const SystemSpec& spec, Config& config);

}  // namespace nearside
