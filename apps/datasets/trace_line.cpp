#include "apps/datasets/trace_line.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "platform/text/numbers.hpp"
#include "platform/text/text.hpp"

namespace nearside {

void TraceLine::fail(std::size_t field, const std::string& what) const {
  const std::string_view text = (*this)[field];
  throw InputError(reader_.location(text),
                   field < size() ? fmt::format("expected {}, not {}", what, in_quotes(text))
                                  : "the line ends where it should have " + what);
}

std::uint64_t TraceLine::count(std::size_t field, const char* what) const {
  if (field >= size()) fail(field, what);
  return reader_.count((*this)[field], what);
}

Bytes TraceLine::bytes(std::size_t field, Bytes unit, const char* what) const {
  const std::uint64_t number = count(field, what);
  if (__uint128_t{number} * unit.value() > UINT64_MAX) {
    throw InputError(reader_.location((*this)[field]),
                     fmt::format("{} is more bytes than 64 bits can count", what));
  }
  return unit * number;
}

TraceTime TraceLine::time(std::size_t field, Duration unit) const {
  const std::string_view text = (*this)[field];
  // The whole part is read apart, because a double cannot hold all the digits of a timestamp.
  const auto mark =
      static_cast<std::size_t>(std::find_if_not(text.begin(), text.end(), is_digit) - text.begin());
  if (mark == text.size()) return TraceTime{count(field, "the time")} * unit.value();
  // The reader refuses a "2,537" unless another time shows that commas are decimal.
  if (text[mark] == ',' && read_numeral(text)) reader_.real(text);
  const std::optional<std::uint64_t> whole = parse_count(text.substr(0, mark));
  if (whole && (text[mark] == '.' || text[mark] == ',') &&
      std::all_of(text.begin() + mark + 1, text.end(), is_digit)) {
    const std::string_view decimals = text.substr(mark + 1, 15);
    std::uint64_t scale = 1;
    for (std::size_t place = 0; place < decimals.size(); ++place) scale *= 10;
    return (TraceTime{*whole} * unit.value()) +
           (TraceTime{parse_count(decimals).value_or(0)} * unit.value() / scale);
  }
  const std::optional<double> value = parse_real(with_decimal_point(text));
  if (!value || *value < 0) fail(field, "a time from 0 up");
  check_not_rounded(reader_, text, *value);
  if (*value > 0x1p53) fail(field, "all the digits of so large a time");
  return static_cast<TraceTime>(std::round(*value * static_cast<double>(unit.value())));
}

}  // namespace nearside
