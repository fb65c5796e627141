#pragma once

#include <optional>
#include <string>
#include <string_view>

// Quantities as users write them ("24Gb/s"), whose kind is known only at run time.
namespace nearside {

/// The powers of the base units.
struct Dimension {
  int bytes = 0;
  int seconds = 0;
  int joules = 0;

  friend constexpr Dimension operator*(Dimension a, Dimension b) {
    return {a.bytes + b.bytes, a.seconds + b.seconds, a.joules + b.joules};
  }
  friend constexpr Dimension operator/(Dimension a, Dimension b) {
    return {a.bytes - b.bytes, a.seconds - b.seconds, a.joules - b.joules};
  }
  friend constexpr bool operator==(Dimension a, Dimension b) {
    return a.bytes == b.bytes && a.seconds == b.seconds && a.joules == b.joules;
  }
  friend constexpr bool operator!=(Dimension a, Dimension b) { return !(a == b); }
};

namespace dimension {
constexpr Dimension number{0, 0, 0};
constexpr Dimension size{1, 0, 0};
constexpr Dimension time{0, 1, 0};
constexpr Dimension energy{0, 0, 1};
constexpr Dimension frequency = number / time;
constexpr Dimension bandwidth = size / time;
constexpr Dimension power = energy / time;
constexpr Dimension energy_per_byte = energy / size;
}  // namespace dimension

/// A value in base units: bytes, seconds and joules.
struct Quantity {
  double value = 0;
  Dimension dimension;
};

/// The worth of a unit such as "KiB" or "pJ/bit", if it is one.
std::optional<Quantity> find_unit(std::string_view unit);

/// The error message for a unit that `find_unit` does not know.
std::string unknown_unit(std::string_view unit);

/// Reads a number and its unit. Throws ValueError unless it is of the `expected` kind.
double parse_quantity(std::string_view text, Dimension expected);

/// "a time", "a plain number", ... for messages.
std::string kind_in_words(Dimension dimension);

/// Text that `parse_quantity` reads back, in a unit that keeps it short: "4KiB", "35us".
std::string to_text(Quantity quantity);

}  // namespace nearside
