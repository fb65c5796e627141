#pragma once

#include <cstddef>

namespace nearside {

/// The room that `write_real` needs.
constexpr std::size_t longest_real = 32;

/// Writes a number to 15 significant digits, as in "2.152e1", and returns the end. The last digit
/// may be off by one. That is several times faster than the shortest exact form, for long traces.
char* write_real(char* out, double value);

}  // namespace nearside
