#pragma once

#include "platform/core/config.hpp"

namespace nearside {

/// Gives the configuration the SSD that `drive.like` names, and returns whether that key is set. A
/// user's choice replaces the drive of the presets. A preset's own holds only if nothing else, here
/// or in the `system` that is yet to fill it up, describes a drive.
bool adopt_named_ssd(Config& config, const Config& system);

}  // namespace nearside
