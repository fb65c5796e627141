#include "apps/datasets/dates.hpp"

#include <boost/date_time/gregorian_calendar.hpp>
#include <boost/date_time/year_month_day.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>

#include "platform/core/error.hpp"
#include "platform/text/encoding.hpp"
#include "platform/text/numbers.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

using Day = boost::date_time::year_month_day_base<std::uint32_t, std::uint32_t, std::uint32_t>;
using Calendar = boost::date_time::gregorian_calendar_base<Day, std::uint32_t>;

struct DateParts {
  std::array<std::uint32_t, 3> numbers{};
  char mark = '\0';
  bool is_year_first = false;
};

std::uint32_t with_century(std::uint32_t year) {
  return year + (year < 30 ? 2000 : 1900);  // As spreadsheets have it.
}

/// 14-Mar-94 or 14-Mar-1994.
std::optional<DateParts> parts_of_named_month(std::string_view text) {
  constexpr std::string_view months = "-jan-feb-mar-apr-may-jun-jul-aug-sep-oct-nov-dec-";
  const std::size_t dash = text.find('-');
  if (dash > 2 || (text.size() != dash + 7 && text.size() != dash + 9)) return std::nullopt;
  const std::size_t month = months.find(to_lower(text.substr(dash, 5)));
  const auto day = static_cast<std::uint32_t>(parse_count(text.substr(0, dash)).value_or(0));
  const std::string_view digits = text.substr(dash + 5);
  if (month == std::string_view::npos || !std::all_of(digits.begin(), digits.end(), is_digit))
    return std::nullopt;
  const auto year = static_cast<std::uint32_t>(parse_count(digits).value_or(0));
  return DateParts{{digits.size() == 2 ? with_century(year) : year,
                    static_cast<std::uint32_t>((month / 4) + 1), day},
                   '-',
                   true};
}

std::optional<DateParts> parts_of_digits(std::string_view digits) {
  constexpr Date day_0_of_spreadsheets = 18991230;
  const bool is_serial = digits.size() == 5 && digits[0] != '0';
  if (digits.size() != 8 && !is_serial) return std::nullopt;
  const auto number = static_cast<std::uint32_t>(parse_count(digits).value_or(0));
  const Date date = is_serial ? days_after(day_0_of_spreadsheets, number) : number;
  return DateParts{{date / 10000, date / 100 % 100, date % 100}, '-', true};
}

/// Without the " 0:00" or "T00:00:00" of a column of timestamps.
std::string_view without_time_of_day(std::string_view text) {
  const std::size_t gap = text.find_last_not_of("0123456789", text.find(':') - 1);
  const bool has_time = text.find(':') != std::string_view::npos && gap != std::string_view::npos &&
                        (text[gap] == ' ' || text[gap] == 'T');
  return has_time ? text.substr(0, gap) : text;
}

std::optional<DateParts> parts_of_date(std::string_view text) {
  text = without_time_of_day(text);
  if (std::all_of(text.begin(), text.end(), is_digit)) return parts_of_digits(text);
  // As in Czech, 13. 3. 1996, and in Hungarian, 1996. 03. 13.
  std::string closed_up(text.substr(0, text.size() - (text.back() == '.' ? 1 : 0)));
  replace_all(closed_up, ". ", ".");
  text = closed_up;
  if (std::any_of(text.begin(), text.end(), is_letter)) return parts_of_named_month(text);
  DateParts parts;
  std::array<std::size_t, 3> digits{};
  std::size_t part = 0;
  for (const char c : text) {
    if (is_digit(c) && ++digits[part] <= 4) {
      parts.numbers[part] = (parts.numbers[part] * 10) + static_cast<std::uint32_t>(c - '0');
      continue;
    }
    if (part == 0) parts.mark = c;
    if (c != parts.mark || (c != '-' && c != '/' && c != '.') || ++part == 3) return std::nullopt;
  }
  parts.is_year_first = digits[0] == 4;
  if (parts.is_year_first || digits[2] == 4) return parts;
  // With dashes, 96-03-13 could have its year at either end.
  if (digits[2] != 2 || parts.mark == '-') return std::nullopt;
  parts.numbers[2] = with_century(parts.numbers[2]);
  return parts;
}

/// The usual form, on its own because a table has millions of them.
std::optional<DateParts> parts_of_iso_date(std::string_view text) {
  if (text.size() != 10 || text[4] != '-' || text[7] != '-') return std::nullopt;
  bool has_digits = true;
  const auto pair_at = [&](std::size_t at) {
    has_digits = has_digits && is_digit(text[at]) && is_digit(text[at + 1]);
    return static_cast<std::uint32_t>(((text[at] - '0') * 10) + (text[at + 1] - '0'));
  };
  const DateParts parts{{(pair_at(0) * 100) + pair_at(2), pair_at(5), pair_at(8)}, '-', true};
  return has_digits ? std::optional(parts) : std::nullopt;
}

/// 0 if there is no such day.
Date date_of(std::uint32_t year, std::uint32_t month, std::uint32_t day) {
  const bool exists = year >= 1 && month >= 1 && month <= 12 && day >= 1 &&
                      day <= Calendar::end_of_month_day(year, month);
  return exists ? (year * 10000) + (month * 100) + day : 0;
}

std::string iso_text(Date date) {
  return fmt::format("{}-{:02}-{:02}", date / 10000, date / 100 % 100, date % 100);
}

}  // namespace

Date days_after(Date date, std::uint32_t days) {
  const Day day = Calendar::from_day_number(
      Calendar::day_number({date / 10000, date / 100 % 100, date % 100}) + days);
  return date_of(day.year, day.month, day.day);
}

void DateReader::learn_order_from(std::string_view text) {
  const std::optional<DateParts> parts = parts_of_date(text);
  if (!parts || parts->is_year_first || order_ != Order::unknown) return;
  const auto [first, second, year] = parts->numbers;
  if (first > 12 && date_of(year, second, first) != 0) order_ = Order::day_first;
  if (second > 12 && date_of(year, first, second) != 0) order_ = Order::month_first;
}

Date DateReader::read(std::string_view text) const {
  const std::optional<DateParts> iso = parts_of_iso_date(text);
  const DateParts parts = iso ? *iso : parts_of_date(text).value_or(DateParts());
  const auto [first, second, third] = parts.numbers;
  Date date = 0;
  if (parts.is_year_first) {
    date = date_of(first, second, third);
  } else {
    const Date day_first = date_of(third, second, first);
    const Date month_first = date_of(third, first, second);
    const Order order = parts.mark == '.' ? Order::day_first : order_;
    if (order == Order::unknown && day_first != month_first && day_first != 0 && month_first != 0) {
      throw ValueError(
          fmt::format("written as {} or as {}", iso_text(day_first), iso_text(month_first)));
    }
    const bool is_day_first = order == Order::unknown ? day_first != 0 : order == Order::day_first;
    date = is_day_first ? day_first : month_first;
  }
  if (date == 0) throw ValueError("a date such as 1996-03-13");
  return date;
}

}  // namespace nearside
