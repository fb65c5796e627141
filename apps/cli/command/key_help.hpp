#pragma once

#include <string>

#include "platform/core/parameters.hpp"

namespace nearside {

/// The keys that are `wanted`, or all of them, each with its meaning and with
/// its value in the configuration or its default.
std::string describe_keys(const Parameters& keys, const Config& config,
                          const std::function<bool(const std::string& key)>& wanted = nullptr);

}  // namespace nearside
