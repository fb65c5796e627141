#pragma once

#include <string>
#include <string_view>

#include "platform/core/quantity.hpp"

namespace nearside::decision {

/// A quantity in the unit that it was written in, so that values made from it look like it.
struct Amount {
  double number = 0;
  std::string unit;
  Quantity worth{1, dimension::number};  ///< Of the unit.

  /// Throws ValueError.
  static Amount parse(std::string_view text);

  [[nodiscard]] double in_base_units() const { return number * worth.value; }
  [[nodiscard]] Amount with_number(double other) const { return {other, unit, worth}; }
  /// As --set takes it.
  [[nodiscard]] std::string text() const;
};

}  // namespace nearside::decision
