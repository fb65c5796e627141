#pragma once

#include <cstdint>
#include <string_view>

#include "apps/datasets/tpch_tables.hpp"

namespace nearside {

/// Reads 1996-03-13, and what a spreadsheet makes of it: 1996/3/13, 13.03.1996, 3/13/96,
/// 13/03/1996.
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
