#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "apps/cli/import/imported.hpp"

namespace nearside {

/// From MQSim's device file, its workload file, or both. Throws InputError.
Imported import_mqsim(const std::vector<std::string>& paths,
                      std::optional<std::uint64_t> scenario = std::nullopt);

}  // namespace nearside
