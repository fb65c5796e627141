#include "platform/text/numbers.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <string>

#include "platform/text/encoding.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

constexpr double no_number = std::numeric_limits<double>::quiet_NaN();

double parse_plain(std::string_view text) {
  double value = 0;
  const char* begin = text.data();
  const char* end = begin + text.size();
  const auto result = fast_float::from_chars(begin, end, value);
  return result.ec == std::errc() && result.ptr == end ? value : no_number;
}

/// Not finite if it is none. Passing on an optional instead takes a sixth of the time of a table.
double real_in(std::string_view text) {
  if (starts_with(text, "+") && !starts_with(text, "+-")) text.remove_prefix(1);
  if (const double value = parse_plain(text); std::isfinite(value)) return value;
  const std::size_t letter = text.find_first_of("dD");
  if (letter == std::string_view::npos) return no_number;
  std::string copy(text);
  copy[letter] = 'e';
  return parse_plain(copy);
}

/// Whether `digits` is a whole number with `separator` before each group of three.
bool is_grouped(std::string_view digits, char separator) {
  if (starts_with(digits, "-") || starts_with(digits, "+")) digits.remove_prefix(1);
  if (digits.size() < 5 || digits.size() % 4 == 0 || digits[0] == '0') return false;
  for (std::size_t at = 0; at < digits.size(); ++at) {
    const bool is_gap = (digits.size() - at) % 4 == 0;
    if (is_gap ? digits[at] != separator : !is_digit(digits[at])) return false;
  }
  return true;
}

std::optional<Numeral> read_grouped(std::string_view text, char separator, char decimal_mark) {
  if (!is_grouped(text.substr(0, text.find(decimal_mark)), separator) ||
      text.find(separator, text.find(decimal_mark)) != std::string_view::npos) {
    return std::nullopt;
  }
  const std::optional<Numeral> ungrouped = [&] {
    std::string copy(text);
    copy.erase(std::remove(copy.begin(), copy.end(), separator), copy.end());
    return read_numeral(copy);
  }();
  if (!ungrouped) return std::nullopt;
  const bool shows_mark = separator == '.' || separator == ',' || ungrouped->decimal_mark != '\0';
  return Numeral{ungrouped->value, shows_mark ? decimal_mark : '\0', false};
}

}  // namespace

std::size_t number_length(std::string_view text) {
  const auto skip_one_of = [text](std::size_t at, std::string_view choices) {
    return at < text.size() && choices.find(text[at]) != std::string_view::npos ? at + 1 : at;
  };
  const auto skip_digits = [text](std::size_t at) {
    while (at < text.size() && is_digit(text[at])) ++at;
    return at;
  };
  const std::size_t mantissa = skip_digits(skip_one_of(skip_digits(skip_one_of(0, "+-")), "."));
  const std::size_t letter = skip_one_of(mantissa, "eE");
  if (letter == mantissa) return mantissa;
  const std::size_t sign = skip_one_of(letter, "+-");
  const std::size_t exponent = skip_digits(sign);
  return exponent == sign ? mantissa : exponent;
}

std::optional<double> parse_real(std::string_view text) {
  const double value = real_in(text);
  return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

std::optional<Numeral> read_numeral(std::string_view text) {
  if (const double value = real_in(text); std::isfinite(value)) {
    const bool has_point = text.find('.') != std::string_view::npos;
    return Numeral{value, has_point ? '.' : '\0', has_point && is_grouped(text, '.')};
  }
  std::string with_point(text);
  std::replace(with_point.begin(), with_point.end(), ',', '.');
  if (const auto value = parse_real(with_point)) return Numeral{*value, ',', is_grouped(text, ',')};
  if (text.find("\u2019") != std::string_view::npos) {
    std::string straight(text);
    replace_all(straight, "\u2019", "'");
    return read_numeral(straight);
  }
  for (const std::string_view marks : {",.", ".,", " .", " ,", "'."}) {
    if (const auto numeral = read_grouped(text, marks[0], marks[1])) return numeral;
  }
  return std::nullopt;
}

std::string two_readings(std::string_view number) {
  const std::size_t mark = number.find_first_of(".,");
  return fmt::format("'{0}' can mean {1}.{2} or {1}{2}", number, number.substr(0, mark),
                     number.substr(mark + 1));
}

std::string with_decimal_point(std::string_view text) {
  std::string plain(text);
  const std::size_t comma = text.find_first_not_of("+-0123456789");
  if (comma == 0 || comma >= text.size() || text[comma] != ',') return plain;
  const std::size_t end = std::min(text.find_first_not_of("0123456789", comma + 1), text.size());
  if (end > comma + 1 && text.substr(end, 1) != "," && !is_grouped(text.substr(0, end), ','))
    plain[comma] = '.';
  return plain;
}

std::optional<std::uint64_t> parse_count(std::string_view text) {
  std::uint64_t count = 0;
  const char* begin = text.data();
  const char* end = begin + text.size();
  const auto result = std::from_chars(begin, end, count);
  if (result.ec == std::errc() && result.ptr == end) return count;
  const std::optional<double> real = parse_real(text);
  if (!real || *real < 0 || *real > 0x1p53 || *real != std::floor(*real)) return std::nullopt;
  return static_cast<std::uint64_t>(*real);
}

double to_six_digits(double value) {
  return parse_real(fmt::format("{:.6g}", value)).value_or(value);
}

}  // namespace nearside
