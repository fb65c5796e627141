#include "platform/core/quantity.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <cstddef>
#include <vector>

#include "platform/core/error.hpp"
#include "platform/text/encoding.hpp"
#include "platform/text/numbers.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

struct Prefix {
  std::string_view symbol;
  double factor;
};

constexpr std::array<Prefix, 6> large_prefixes{
    {{"k", 1e3}, {"K", 1e3}, {"M", 1e6}, {"G", 1e9}, {"T", 1e12}, {"P", 1e15}}};
constexpr std::array<Prefix, 5> binary_prefixes{
    {{"Ki", 0x1p10}, {"Mi", 0x1p20}, {"Gi", 0x1p30}, {"Ti", 0x1p40}, {"Pi", 0x1p50}}};
constexpr std::array<Prefix, 7> small_prefixes{{{"m", 1e-3},
                                                {"u", 1e-6},
                                                {"\u00b5", 1e-6},
                                                {"\u03bc", 1e-6},
                                                {"n", 1e-9},
                                                {"p", 1e-12},
                                                {"f", 1e-15}}};

struct Unit {
  std::string symbol;
  Quantity worth;
};

std::vector<Unit> make_units() {
  std::vector<Unit> units;
  const auto add = [&units](const std::string& symbol, Quantity worth, const auto&... prefixes) {
    units.push_back({symbol, worth});
    [[maybe_unused]] const auto add_prefixed = [&](const auto& family) {
      for (const Prefix& prefix : family) {
        units.push_back(
            {std::string(prefix.symbol) + symbol, {worth.value * prefix.factor, worth.dimension}});
      }
    };
    (add_prefixed(prefixes), ...);
  };
  add("B", {1, dimension::size}, large_prefixes, binary_prefixes);
  add("b", {0.125, dimension::size}, large_prefixes, binary_prefixes);
  add("bit", {0.125, dimension::size}, large_prefixes, binary_prefixes);
  add("bps", {0.125, dimension::bandwidth}, large_prefixes);
  add("s", {1, dimension::time}, small_prefixes);
  add("min", {60, dimension::time});
  add("h", {3600, dimension::time});
  add("Hz", {1, dimension::frequency}, large_prefixes);
  add("W", {1, dimension::power}, small_prefixes, large_prefixes);
  add("J", {1, dimension::energy}, small_prefixes, large_prefixes);
  add("%", {0.01, dimension::number});
  return units;
}

const std::vector<Unit>& units() {
  static const std::vector<Unit> table = make_units();
  return table;
}

std::optional<Quantity> find_simple_unit(std::string_view symbol) {
  for (const Unit& unit : units()) {
    if (unit.symbol == symbol) return unit.worth;
  }
  return std::nullopt;
}

struct Kind {
  Dimension dimension;
  std::string_view words;
  std::string_view example;
  std::string_view units;  ///< Those that `to_text` chooses from, largest first.
};

constexpr std::array<Kind, 8> kinds{{
    {dimension::number, "a plain number", "8", ""},
    {dimension::size, "a size", "4KiB", "PiB PB TiB TB GiB GB MiB MB KiB KB B"},
    {dimension::time, "a time", "25us", "s ms us ns ps"},
    {dimension::energy, "an energy", "5nJ", "J mJ uJ nJ pJ"},
    {dimension::frequency, "a frequency", "400MHz", "THz GHz MHz kHz Hz"},
    {dimension::bandwidth, "a bandwidth", "400MB/s", "PB/s TB/s GB/s MB/s KB/s B/s"},
    {dimension::power, "a power", "156mW", "kW W mW uW nW"},
    {dimension::energy_per_byte, "an energy per bit", "7.5pJ/bit", "uJ/bit nJ/bit pJ/bit"},
}};

const Kind* find_kind(Dimension dimension) {
  for (const Kind& kind : kinds) {
    if (kind.dimension == dimension) return &kind;
  }
  return nullptr;
}

std::string kind_with_example(Dimension dimension) {
  const Kind* kind = find_kind(dimension);
  return kind == nullptr ? kind_in_words(dimension)
                         : fmt::format("{}, such as {}", kind->words, kind->example);
}

}  // namespace

std::optional<Quantity> find_unit(std::string_view unit) {
  const std::size_t slash = unit.find('/');
  if (slash == std::string_view::npos) {
    // Whoever writes "4kb" for a size means bytes, not bits, so a bare b is only for rates.
    const bool bare_bits = !unit.empty() && unit.back() == 'b';
    return bare_bits ? std::nullopt : find_simple_unit(unit);
  }
  const auto above = find_simple_unit(unit.substr(0, slash));
  const auto below = find_simple_unit(unit.substr(slash + 1));
  if (!above || !below) return std::nullopt;
  return Quantity{above->value / below->value, above->dimension / below->dimension};
}

std::string unknown_unit(std::string_view unit) {
  std::vector<std::string> near;
  for (const Unit& known : units()) {
    for (const std::string& symbol : {known.symbol, known.symbol + "/s"}) {
      if (to_lower(symbol) == to_lower(unit) && find_unit(symbol)) near.push_back(symbol);
    }
  }
  if (near.empty() && find_unit(std::string(unit) + "iB")) {
    near = {std::string(unit) + "B", std::string(unit) + "iB"};
  }
  std::string message = "unknown unit " + in_quotes(unit);
  if (!near.empty()) message += " (did you mean " + list_in_words(near) + "?)";
  return message;
}

double parse_quantity(std::string_view text, Dimension expected) {
  std::string typed(text);
  plain_punctuation(typed);
  typed = with_decimal_point(trim(typed));
  const std::string_view given = trim(text);
  text = typed;
  const std::size_t digits = number_length(text);
  const std::optional<double> number = parse_real(text.substr(0, digits));
  const std::string_view symbol = trim(text.substr(digits));
  const auto refuse = [expected](const std::string& cause) {
    return ValueError(fmt::format("{}; expected {}", cause, kind_with_example(expected)));
  };
  if (!number) throw refuse(in_quotes(given) + " is not a number");
  if (starts_with(symbol, ",")) {
    const std::string_view numerals = text.substr(0, text.find_first_not_of("+-0123456789,"));
    if (read_numeral(numerals).value_or(Numeral()).could_be_grouped)
      throw refuse(two_readings(numerals));
    throw refuse(in_quotes(given) + " has a comma; write decimals with a point, and no grouping");
  }
  if (symbol.empty()) {
    if (expected != dimension::number) throw refuse(in_quotes(given) + " has no unit");
    return *number;
  }
  const std::optional<Quantity> unit = find_unit(symbol);
  if (!unit) throw refuse(unknown_unit(symbol));
  const double value = *number * unit->value;
  if (unit->dimension == expected) return value;
  // Bus speeds are often quoted as a time per byte.
  if (expected == dimension::bandwidth && unit->dimension == dimension::time / dimension::size) {
    return 1 / value;
  }
  throw refuse(fmt::format("{} has the wrong unit: it is {}", in_quotes(given),
                           kind_in_words(unit->dimension)));
}

std::string kind_in_words(Dimension dimension) {
  if (const Kind* kind = find_kind(dimension)) return std::string(kind->words);
  std::string words = "a quantity in";
  for (const auto& [symbol, power] :
       {std::pair{"B", dimension.bytes}, {"s", dimension.seconds}, {"J", dimension.joules}}) {
    if (power != 0) words += fmt::format(" {}^{}", symbol, power);
  }
  return words;
}

std::string to_text(Quantity quantity) {
  std::vector<std::string_view> symbols;
  if (const Kind* kind = find_kind(quantity.dimension)) split_fields(kind->units, symbols);
  for (const std::string_view symbol : symbols) {
    const double count = quantity.value / find_unit(symbol).value_or(Quantity{1, {}}).value;
    const bool fits = quantity.dimension == dimension::size ? count == std::floor(count) : true;
    if ((fits && std::abs(count) >= 1 - 1e-12) || symbol == symbols.back()) {
      return fmt::format("{:.15g}{}", count, symbol);
    }
  }
  return fmt::format("{:.15g}", quantity.value);
}

}  // namespace nearside
