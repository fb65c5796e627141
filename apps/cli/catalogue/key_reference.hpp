#pragma once

#include <string>
#include <vector>

namespace nearside {

/// Every key with its meaning, range and default, as Markdown: docs/reference/keys.md.
std::string key_reference();

/// The same keys, sorted and each once.
std::vector<std::string> all_keys();

}  // namespace nearside
