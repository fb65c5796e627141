#include "platform/core/parameters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "platform/text/numbers.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

/// "4.1KB" is 4099.9999999999995 bytes in binary.
constexpr double rounding_slack = 1e-12;

bool is_whole(double value) {
  return std::abs(value - std::round(value)) <= std::abs(value) * rounding_slack;
}

/// Makes a parameter take "auto", which leaves its optional value or its list empty.
template <class Field>
Parameter& or_auto(Parameter& parameter, Field& field) {
  parameter.accepts += ", or auto";
  parameter.fill = [&field, fill_value = parameter.fill](const Setting& given) {
    field = Field();
    if (to_lower(given.text) != "auto") fill_value(given);
  };
  return parameter;
}

/// Makes a parameter that appends one value to `field` take a list of them.
template <class Value>
Parameter& or_list(Parameter& parameter, std::vector<Value>& field) {
  parameter.accepts += ", or a list of them";
  parameter.fill = [&field, append = parameter.fill](const Setting& given) {
    field.clear();
    Setting item = given;
    for (std::string& text : list_items(given.text)) {
      item.text = std::move(text);
      append(item);
    }
  };
  return parameter;
}

}  // namespace

Parameter& Parameter::also_spelled(std::map<std::string, std::string> spellings) {
  fill = [plain = std::move(fill), spellings = std::move(spellings)](Setting given) {
    const auto known = spellings.find(to_lower(given.text));
    if (known != spellings.end()) given.text = known->second;
    plain(given);
  };
  return *this;
}

std::optional<Setting> Parameter::setting_in(const Config& config) const {
  if (const Setting* given = config.find(key)) return *given;
  if (!default_text) return std::nullopt;
  Setting setting;
  setting.text = *default_text;
  setting.source = Source::assumed;
  return setting;
}

Parameter& Parameters::declare(const char* name, const char* help, std::string accepts) {
  Parameter& parameter = parameters_.emplace_back();
  parameter.key = scope_.full(prefix_ + name);
  parameter.help = help;
  parameter.accepts = std::move(accepts);
  return parameter;
}

Parameter& Parameters::add_number(const char* name, Dimension dimension, Numbers numbers,
                                  Range range, const char* help,
                                  std::function<void(double)> store) {
  const bool plain = dimension == dimension::number;
  const bool whole = numbers == Numbers::whole;
  Parameter& parameter = declare(
      name, help,
      fmt::format("{} from {} to {}", plain && whole ? "a whole number" : kind_in_words(dimension),
                  range.least, range.most));
  parameter.type = plain ? ValueType::number : ValueType::text;
  const Bounds bounds{parse_quantity(range.least, dimension), parse_quantity(range.most, dimension),
                      whole};
  parameter.bounds = bounds;
  parameter.fill = [=, accepts = parameter.accepts,
                    store = std::move(store)](const Setting& given) {
    if (whole && read_numeral(given.text).value_or(Numeral()).could_be_grouped)
      throw ValueError(two_readings(given.text) + "; write it without a mark");
    const double value = parse_quantity(given.text, dimension);

    if (value < bounds.least * (1 - rounding_slack) || value > bounds.most * (1 + rounding_slack)) {
      throw ValueError(
          fmt::format("{} is out of range; expected {}", in_quotes(given.text), accepts));
    }
    if (whole && !is_whole(value)) {
      throw ValueError(in_quotes(given.text) + " is not a whole number" +
                       (plain ? "" : " of bytes"));
    }
    store(whole ? std::round(value) : value);
  };
  return parameter;
}

template <class Kind>
Parameter& Parameters::add_measure(const char* name, Measure<Kind, double>& field,
                                   Dimension dimension, Range range, const char* help) {
  return add_number(name, dimension, Numbers::any, range, help,
                    [&field](double value) { field = Measure<Kind, double>(value); });
}

Parameter& Parameters::add(const char* name, std::uint32_t& field, Range range, const char* help) {
  return add_number(name, dimension::number, Numbers::whole, range, help,
                    [&field](double value) { field = static_cast<std::uint32_t>(value); });
}

Parameter& Parameters::add(const char* name, std::uint64_t& field, Range range, const char* help) {
  return add_number(name, dimension::number, Numbers::whole, range, help,
                    [&field](double value) { field = static_cast<std::uint64_t>(value); });
}

Parameter& Parameters::add(const char* name, std::optional<std::uint64_t>& field, Range range,
                           const char* help) {
  return or_auto(add_number(name, dimension::number, Numbers::whole, range, help,
                            [&field](double value) { field = static_cast<std::uint64_t>(value); }),
                 field);
}

Parameter& Parameters::add(const char* name, std::vector<std::uint64_t>& field, Range range,
                           const char* help) {
  return or_auto(or_list(add_number(name, dimension::number, Numbers::whole, range, help,
                                    [&field](double value) {
                                      field.push_back(static_cast<std::uint64_t>(value));
                                    }),
                         field),
                 field);
}

Parameter& Parameters::add(const char* name, double& field, Range range, const char* help) {
  return add_number(name, dimension::number, Numbers::any, range, help,
                    [&field](double value) { field = value; });
}

Parameter& Parameters::add(const char* name, Bytes& field, Range range, const char* help) {
  return add_number(name, dimension::size, Numbers::whole, range, help,
                    [&field](double value) { field = Bytes(static_cast<std::uint64_t>(value)); });
}

Parameter& Parameters::add(const char* name, std::optional<Bytes>& field, Range range,
                           const char* help) {
  return or_auto(
      add_number(name, dimension::size, Numbers::whole, range, help,
                 [&field](double value) { field = Bytes(static_cast<std::uint64_t>(value)); }),
      field);
}

Parameter& Parameters::add(const char* name, Duration& field, Range range, const char* help) {
  return add_number(name, dimension::time, Numbers::any, range, help,
                    [&field](double value) { field = from_seconds(value); });
}

Parameter& Parameters::add(const char* name, std::optional<Duration>& field, Range range,
                           const char* help) {
  return or_auto(add_number(name, dimension::time, Numbers::any, range, help,
                            [&field](double value) { field = from_seconds(value); }),
                 field);
}

Parameter& Parameters::add(const char* name, std::vector<Duration>& field, Range range,
                           const char* help) {
  return or_list(add_number(name, dimension::time, Numbers::any, range, help,
                            [&field](double value) { field.push_back(from_seconds(value)); }),
                 field);
}

Parameter& Parameters::add(const char* name, Frequency& field, Range range, const char* help) {
  return add_measure(name, field, dimension::frequency, range, help);
}

Parameter& Parameters::add(const char* name, Bandwidth& field, Range range, const char* help) {
  return add_measure(name, field, dimension::bandwidth, range, help);
}

Parameter& Parameters::add(const char* name, std::optional<Bandwidth>& field, Range range,
                           const char* help) {
  return or_auto(add_number(name, dimension::bandwidth, Numbers::any, range, help,
                            [&field](double value) { field = Bandwidth(value); }),
                 field);
}

Parameter& Parameters::add(const char* name, std::vector<std::optional<Bandwidth>>& field,
                           Range range, const char* help) {
  Parameter& item = add_number(name, dimension::bandwidth, Numbers::any, range, help,
                               [&field](double value) { field.back() = Bandwidth(value); });
  item.accepts += ", or auto";
  item.fill = [&field, fill_last = item.fill](const Setting& given) {
    field.emplace_back();
    if (to_lower(given.text) != "auto") fill_last(given);
  };
  return or_list(item, field);
}

Parameter& Parameters::add(const char* name, Power& field, Range range, const char* help) {
  return add_measure(name, field, dimension::power, range, help);
}

Parameter& Parameters::add(const char* name, EnergyPerByte& field, Range range, const char* help) {
  return add_measure(name, field, dimension::energy_per_byte, range, help);
}

Parameter& Parameters::add(const char* name, bool& field, const char* help) {
  Parameter& parameter = add_choice_by_index(name, {"true", "false"}, help,
                                             [&field](std::size_t index) { field = index == 0; });
  parameter.type = ValueType::flag;
  return parameter;
}

Parameter& Parameters::add(const char* name, std::vector<double>& field, const char* help) {
  Parameter& parameter = declare(name, help, "a list of numbers, such as [1, 2.5]");
  parameter.type = ValueType::numbers;
  parameter.fill = [&field](const Setting& given) {
    field.clear();
    for (const std::string& item : list_items(given.text)) {
      field.push_back(parse_quantity(item, dimension::number));
    }
  };
  return parameter;
}

Parameter& Parameters::add(const char* name, std::vector<std::string>& field, const char* help) {
  Parameter& parameter = declare(name, help, "a list, such as [x, y]");
  parameter.fill = [&field](const Setting& given) { field = list_items(given.text); };
  return parameter;
}

void Parameters::add_price(const char* name, std::optional<double>& field, const char* help) {
  Parameter& price = add_number(name, dimension::number, Numbers::any, {"0", "1e15"}, help,
                                [&field](double value) { field = value; });
  price.accepts += ", or none";
  price.or_default("none");
  price.fill = [&field, fill_value = price.fill](const Setting& given) {
    field.reset();
    if (given.text.find(',') != std::string::npos &&
        read_numeral(given.text).value_or(Numeral()).could_be_grouped)
      throw ValueError(two_readings(given.text) + "; write it without the comma");
    if (to_lower(given.text) != "none") fill_value(given);
  };
}

Parameter& Parameters::add_text(const char* name, std::string& field, const char* help) {
  Parameter& parameter = declare(name, help, "text");
  parameter.fill = [&field](const Setting& given) { field = given.text; };
  return parameter;
}

Parameter& Parameters::add_path(const char* name, std::string& field, const char* help) {
  Parameter& parameter = declare(name, help, "a file name");
  parameter.type = ValueType::path;
  parameter.fill = [&field](const Setting& given) { field = given.path(); };
  return parameter;
}

Parameter& Parameters::add_choice_by_index(const char* name,
                                           const std::vector<std::string>& choices,
                                           const char* help,
                                           std::function<void(std::size_t)> store) {
  Parameter& parameter = declare(name, help, list_in_words(choices));
  parameter.fill = [choices, store = std::move(store)](const Setting& given) {
    const auto found = std::find(choices.begin(), choices.end(), to_lower(given.text));
    if (found == choices.end()) {
      throw ValueError(
          fmt::format("expected {}, not {}", list_in_words(choices), in_quotes(given.text)));
    }
    store(static_cast<std::size_t>(found - choices.begin()));
  };
  return parameter;
}

std::vector<std::string> list_items(std::string_view text) {
  // TOML writes a long list on several lines.
  std::string line(text);
  std::replace(line.begin(), line.end(), '\n', ' ');
  text = trim(line);
  // "2,5us" is one item, since a 2 on its own would lack its unit.
  const std::size_t unit_at = std::min(text.find_first_not_of("0123456789,"), text.size());
  const std::optional<Quantity> unit = find_unit(trim(text.substr(unit_at)));
  if (unit && unit->dimension != dimension::number && read_numeral(text.substr(0, unit_at)))
    return {std::string(text)};
  if (starts_with(text, "[") && text.back() == ']') text = trim(text.substr(1, text.size() - 2));
  std::vector<std::string> items;
  if (text.empty()) return items;
  for (const std::string_view item : split_list(text)) items.emplace_back(without_quotes(item));
  return items;
}

}  // namespace nearside
