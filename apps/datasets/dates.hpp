#pragma once

#include <cstdint>
#include <string_view>

namespace nearside {

/// As the digits YYYYMMDD, which sort as the days do.
using Date = std::uint32_t;

Date days_after(Date date, std::uint32_t days);

/// Reads 1996-03-13, and what a spreadsheet or a database makes of it: 1996/3/13, 13.03.1996,
/// 3/13/96, 13-Mar-96, any of those with a time of day, 19960313, and the serial number 35137.
class DateReader {
 public:
  /// Takes note of any text that can be a date only with its day first, or only with its month.
  void learn_order_from(std::string_view text);

  /// Throws ValueError, with what it must be, for no date or for one that could be two.
  [[nodiscard]] Date read(std::string_view text) const;

 private:
  enum class Order : std::uint8_t { unknown, day_first, month_first };
  Order order_ = Order::unknown;
};

}  // namespace nearside
