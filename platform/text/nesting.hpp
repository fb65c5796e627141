#pragma once

#include <string_view>

#include "platform/core/error.hpp"

namespace nearside {

/// Throws an InputError if TOML or JSON nests deeper than anyone needs, in brackets or in the parts
/// of a dotted key. It comes before the libraries, which would use up the stack or the memory.
void check_nesting(std::string_view text, Location file);

}  // namespace nearside
