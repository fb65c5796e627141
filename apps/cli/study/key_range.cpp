#include "apps/cli/study/key_range.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "platform/core/error.hpp"
#include "platform/text/text.hpp"

namespace nearside::decision {

KeyRange::KeyRange(const std::string& option, const std::string& name) {
  const Location where = Location::named(name + " " + option);
  const std::size_t equals = option.find('=');
  const std::size_t dots = option.find("..", equals);
  if (dots == std::string::npos || option.find("...") != std::string::npos)
    throw InputError(where, "expected KEY=LOW..HIGH, such as pcie.bandwidth=1GB/s..32GB/s");
  key_ = trim(option.substr(0, equals));
  if (key_.find('.') == std::string::npos)
    throw InputError(where,
                     in_quotes(key_) + " is not a dotted key, such as ssd.channels or script.size");
  try {
    low_ = Amount::parse(option.substr(equals + 1, dots - equals - 1));
    high_ = Amount::parse(option.substr(dots + 2));
  } catch (const ValueError& error) {
    throw InputError(where, error.what());
  }
  if (low_.number == 0 && low_.unit.empty()) low_ = high_.with_number(0);
  if (low_.worth.dimension != high_.worth.dimension) {
    throw InputError(where,
                     fmt::format("{} is {}, but {} is {}", in_quotes(low_.text()),
                                 kind_in_words(low_.worth.dimension), in_quotes(high_.text()),
                                 kind_in_words(high_.worth.dimension)));
  }
  if (!std::isfinite(high() - low())) throw InputError(where, "the range is too wide");
  if (low() >= high()) throw InputError(where, "the low end must be below the high end");
  is_whole_ = low_.worth.dimension == dimension::size;
}

std::string KeyRange::base_unit() const {
  for (const char* unit : {"B", "s", "J", "Hz", "B/s", "W", "J/B", "s/B"}) {
    if (find_unit(unit).value_or(Quantity()).dimension == low_.worth.dimension) return unit;
  }
  return "";
}

bool KeyRange::may_be_a_count() const {
  return low_.unit.empty() && high_.unit.empty() && low() == std::floor(low()) &&
         high() == std::floor(high());
}

std::size_t KeyRange::usual_samples() const {
  const double decades = is_logarithmic() ? std::log10(high() / low()) : 0;
  return static_cast<std::size_t>(std::clamp(std::ceil(4 * decades) + 1, 9.0, 33.0));
}

std::vector<double> KeyRange::samples(std::size_t count) const {
  constexpr double leeway = 0.3;  // Of a step.
  const auto at = [&](double step) {
    return between(low(), high(), step / static_cast<double>(count - 1));
  };
  std::vector<double> values{low()};
  for (std::size_t i = 1; i + 1 < count; ++i) {
    const auto step = static_cast<double>(i);
    const double value = roundest(at(step - leeway), at(step + leeway));
    if (value > values.back() && value < high()) values.push_back(value);
  }
  values.push_back(high());
  return values;
}

double KeyRange::between(double from, double to, double share) const {
  return is_logarithmic() ? from * std::pow(to / from, share) : from + (share * (to - from));
}

double KeyRange::roundest(double from, double to) const {
  const double middle = from + ((to - from) / 2);
  const double base = is_whole_ ? 2 : 10;
  const double unit = is_whole_ ? 1 : low_.worth.value;
  const double size = std::max(std::abs(from), std::abs(to)) / unit;
  if (size == 0) return 0;
  const int coarsest = static_cast<int>(std::ceil(std::log(size) / std::log(base)));
  for (int power = coarsest; power >= (is_whole_ ? 0 : coarsest - 13); --power) {
    const double step = std::pow(base, power);
    const double value = std::round(middle / unit / step) * step * unit;
    if (value >= from && value <= to) return value + 0.0;  // Not -0.
  }
  return is_whole_ ? std::round(middle) : middle;
}

std::string KeyRange::text(double value) const {
  if (value == low()) return low_.text();
  if (value == high()) return high_.text();
  const Dimension kind = low_.worth.dimension;
  const bool keeps_unit = kind != dimension::size &&
                          (low_.unit == high_.unit || kind == dimension::time / dimension::size);
  return keeps_unit ? low_.with_number(value / low_.worth.value).text()
                    : to_text(Quantity{value, kind});
}

}  // namespace nearside::decision
