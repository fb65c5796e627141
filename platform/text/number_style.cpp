#include "platform/text/number_style.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "platform/text/numbers.hpp"
#include "platform/text/text.hpp"
#include "platform/text/text_reader.hpp"

namespace nearside {
namespace {

char other_mark(char mark) {
  return mark == '.' ? ',' : '.';
}

bool has_any_of(std::string_view text, std::string_view characters) {
  return text.find_first_of(characters) != std::string_view::npos;
}

/// Whether the line is cut as spreadsheets cut it where commas are decimal, or not at all.
bool is_in_cells(std::string_view field, std::string_view line) {
  return has_any_of(line, ";\t") || !has_any_of(trim(line), has_any_of(field, " ") ? "," : ", ");
}

}  // namespace

// Excel shows a number of twelve digits or more with six, and saves what it shows.
void check_not_rounded(const TextReader& reader, std::string_view field, double value) {
  if (std::abs(value) < 1e11) return;
  const std::size_t exponent = field.find("E+");
  if (exponent == std::string_view::npos) return;
  const std::string_view mantissa = field.substr(0, exponent);
  const auto digits = std::count_if(mantissa.begin(), mantissa.end(), is_digit);
  if (digits == 1 || static_cast<double>(digits) > std::log10(std::abs(value))) return;
  throw InputError(reader.location(field),
                   in_quotes(field) +
                       " may be exact, or a number whose last digits a spreadsheet has cut off; "
                       "give its column a number format that shows them all, and save it again");
}

std::uint64_t NumberStyle::count(const TextReader& reader, std::string_view field,
                                 std::string_view what) {
  const std::uint64_t value = count_as_written(reader, field, what);
  check_not_rounded(reader, field, static_cast<double>(value));
  return value;
}

std::uint64_t NumberStyle::count_as_written(const TextReader& reader, std::string_view field,
                                            std::string_view what) {
  const bool ends_like_a_group = field.size() > 4 && !is_digit(field[field.size() - 4]);
  if (!ends_like_a_group) {
    if (const auto value = parse_count(field)) return *value;
  }
  if (!refuses_grouping_) {
    if (const auto value = count_with_marks(reader, field)) return *value;
  }
  if (const auto value = parse_count(with_decimal_point(field))) return *value;
  throw InputError(
      reader.location(field),
      read_numeral(field).value_or(Numeral()).could_be_grouped
          ? fmt::format("{} must be a whole number, but {}; save it without grouping", what,
                        two_readings(field))
          : fmt::format("{} must be a whole number from 0 up, not {}", what, in_quotes(field)));
}

std::optional<std::uint64_t> NumberStyle::count_with_marks(const TextReader& reader,
                                                           std::string_view field) {
  const std::optional<Numeral> numeral = read_numeral(field);
  if (!numeral || numeral->value < 0 || numeral->value > 0x1p53) return std::nullopt;
  // Whoever groups with blanks has decimal commas, so between commas "5 234" is two numbers.
  if (has_any_of(field, " ") && !is_in_cells(field, reader.line())) return std::nullopt;

  const char mark = numeral->decimal_mark;
  const bool is_whole = numeral->value == std::floor(numeral->value);
  if (numeral->could_be_grouped && may_group(mark, field, reader.line())) {
    if (!is_whole) {
      decimal_mark_ = other_mark(mark);  // As a decimal, it would be no count.
    } else if (!use_of(mark).first_as_group) {
      use_of(mark).first_as_group = reader.location(field);
    }
    return static_cast<std::uint64_t>(std::round(numeral->value * 1000));
  }
  if (!is_whole) return std::nullopt;
  if (mark != '\0' && !numeral->could_be_grouped) use_of(mark).is_decimal = true;
  return static_cast<std::uint64_t>(numeral->value);
}

bool NumberStyle::may_group(char mark, std::string_view field, std::string_view line) const {
  if (decimal_mark_ != '\0') return mark != decimal_mark_;
  if (mark == ',') return !comma_.is_decimal;
  return !point_.is_decimal && is_in_cells(field, line);
}

double NumberStyle::real(const TextReader& reader, std::string_view field) {
  const std::optional<Numeral> numeral = read_numeral(field);
  if (!numeral) {
    throw InputError(reader.location(field), field.empty()
                                                 ? "a number is missing"
                                                 : in_quotes(field) + " is not a finite number");
  }
  if (decimal_mark_ != '\0') {
    const bool is_grouped = numeral->could_be_grouped && numeral->decimal_mark != decimal_mark_;
    return is_grouped ? std::round(numeral->value * 1000) : numeral->value;
  }
  if (numeral->decimal_mark != '\0') {
    MarkUse& use = use_of(numeral->decimal_mark);
    use.is_decimal |= !numeral->could_be_grouped;
    if (numeral->could_be_grouped && !use.first_as_decimal)
      use.first_as_decimal = reader.location(field);
  }
  return numeral->value;
}

// "1,234" is a decimal only if another number shows that commas are. "1.234" is one unless
// something speaks against that.
void NumberStyle::check_readings() const {
  for (const char mark : {'.', ','}) {
    const MarkUse& use = mark == '.' ? point_ : comma_;
    const MarkUse& other = mark == '.' ? comma_ : point_;
    const bool groups = !use.is_decimal && (other.is_decimal || decimal_mark_ == other_mark(mark));
    const bool is_decimal = use.is_decimal || (mark == '.' && !groups && !doubts_points_);
    if (use.first_as_decimal && !is_decimal) refuse_doubtful(*use.first_as_decimal);
    if (use.first_as_group && !groups) refuse_doubtful(*use.first_as_group);
  }
}

void NumberStyle::refuse_doubtful(const Location& number) const {
  const std::string_view text = number.line_text().substr(number.column - 1, number.length);
  throw InputError(number, two_readings(text) + "; " + remedy_for_doubt_);
}

}  // namespace nearside
