#pragma once

#include <optional>
#include <string>

#include "platform/api/key_value.hpp"

namespace nearside::kv {

/// Why no server with these limits would take the request, whatever it holds. Empty if one would.
std::optional<std::string> find_fault(const Request& request, const Limits& limits);

}  // namespace nearside::kv
