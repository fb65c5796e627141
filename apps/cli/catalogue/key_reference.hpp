#pragma once

#include <optional>
#include <string>
#include <vector>

#include "platform/core/parameters.hpp"

namespace nearside {

/// Every key with its meaning, range and default, as Markdown: docs/reference/keys.md.
std::string key_reference();

/// The same keys, sorted and each once.
std::vector<std::string> all_keys();

/// Of the built-in key that ends most like this one. A named part, a tenant and every processor
/// have the same keys under other beginnings.
std::optional<Bounds> bounds_of(const std::string& key);

}  // namespace nearside
