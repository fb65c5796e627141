#include "apps/cli/study/amount.hpp"

#include <fmt/format.h>

#include <optional>

#include "platform/core/error.hpp"
#include "platform/text/numbers.hpp"
#include "platform/text/text.hpp"

namespace nearside::decision {

Amount Amount::parse(std::string_view text) {
  text = trim(text);
  const std::size_t digits = number_length(text);
  const std::optional<double> number = parse_real(text.substr(0, digits));
  if (!number) throw ValueError(in_quotes(text) + " is not a number");
  const std::string unit(trim(text.substr(digits)));
  if (unit.empty()) return Amount().with_number(*number);
  const std::optional<Quantity> worth = find_unit(unit);
  if (!worth) throw ValueError(unknown_unit(unit));
  return {*number, unit, *worth};
}

std::string Amount::text() const {
  return fmt::format("{:.15g}{}", number, unit);
}

}  // namespace nearside::decision
