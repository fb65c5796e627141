#pragma once

#include <set>
#include <string_view>

#include "platform/core/presets.hpp"

namespace nearside {

/// The preset that a file with these lines is a copy of, changed or not: the file has more than
/// half of the preset's lines that assign something. Null for a file of the user's own.
const Preset* find_original(const std::set<std::string_view>& trimmed_lines);

}  // namespace nearside
