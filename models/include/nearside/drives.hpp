#pragma once

// Public: disks, SSDs and arrays for a platform of your own. docs/embedding.md lists the names.

#include <nearside/component.hpp>

#include "models/disk/disk.hpp"
#include "models/flash/ssd.hpp"
#include "models/storage/raid0.hpp"
#include "models/system/ssd_drive.hpp"
#include "models/system/system_config.hpp"
