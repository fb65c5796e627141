#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// Numbers from text, the same in every locale.
namespace nearside {

/// How many characters at the start of `text` form a decimal number, sign and exponent included.
std::size_t number_length(std::string_view text);

/// A finite number that fills `text`. A leading + and Fortran's exponent letter D are allowed.
std::optional<double> parse_real(std::string_view text);

/// A number as people in any country write it.
struct Numeral {
  double value = 0;
  char decimal_mark = '\0';       ///< '.' or ',', if the text shows which its writer uses.
  bool could_be_grouped = false;  ///< As "1,234" could; `value` takes the mark to be decimal.
};

/// Reads "1.5", "1,5", "1,234.5", "1.234,5", "1 234,5" and "1'234.5".
std::optional<Numeral> read_numeral(std::string_view text);

/// For a number that could be grouped: "'1,234' can mean 1.234 or 1234".
std::string two_readings(std::string_view number);

/// With a point in place of the decimal comma of the number that starts it, as in "2,5ns". A comma
/// that could group thousands stays.
std::string with_decimal_point(std::string_view text);

/// A whole number from 0 up that fills `text`, even if written as "3.0" or "1e+05".
std::optional<std::uint64_t> parse_count(std::string_view text);

/// Rounded, so that its text is short.
double to_six_digits(double value);

}  // namespace nearside
