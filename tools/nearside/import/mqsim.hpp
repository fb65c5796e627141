#pragma once

#include <string>

#include "tools/nearside/import/imported.hpp"

namespace nearside {

/// A host with the SSD of MQSim's device file. Throws InputError.
Imported import_mqsim(const std::string& path);

}  // namespace nearside
