#pragma once

#include <string>

#include "apps/cli/import/imported.hpp"

namespace nearside {

/// Reads a DiskSim .diskspecs file and the files that it names. Throws InputError.
Imported import_disksim(const std::string& path);

}  // namespace nearside
