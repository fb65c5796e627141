#include "platform/core/units.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <cstddef>

#include "platform/core/error.hpp"

namespace nearside {

void throw_time_overflow() {
  throw SimulationError("the run would pass 100 days, the longest time that can be simulated");
}

std::string with_prefix(double value, const char* unit) {
  constexpr std::array prefixes{"p", "n", "u", "m", "", "k", "M", "G", "T"};
  constexpr double rounds_to_a_thousand = 999.95;
  if (value == 0) return fmt::format("0 {}", unit);
  // Nobody thinks in kiloseconds.
  if (value >= rounds_to_a_thousand && std::string_view(unit) == "s") {
    return fmt::format("{:.0f} s", value);
  }
  std::size_t prefix = 0;
  value *= 1e12;
  while (std::abs(value) >= rounds_to_a_thousand && prefix + 1 < prefixes.size()) {
    value /= 1000;
    ++prefix;
  }
  return fmt::format("{:.4g} {}{}", value, prefixes.at(prefix), unit);
}

std::string to_text(Bytes size) {
  constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  auto value = static_cast<double>(size.value());
  std::size_t unit = 0;
  while (value >= 1024) {
    value /= 1024;
    ++unit;
  }
  return fmt::format("{:.4g} {}", value, units.at(unit));
}

}  // namespace nearside
