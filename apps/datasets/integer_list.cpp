#include "apps/datasets/integer_list.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <optional>

#include "platform/core/encoding.hpp"
#include "platform/core/numbers.hpp"
#include "platform/core/sheet.hpp"
#include "platform/core/table_reader.hpp"
#include "platform/core/text.hpp"

namespace nearside {
namespace {

std::int64_t integer_in(TextReader& reader, std::string_view cell) {
  const std::string_view digits =
      cell.size() > 1 && cell[0] == '+' && is_digit(cell[1]) ? cell.substr(1) : cell;
  std::int64_t exact = 0;
  const char* const end = digits.data() + digits.size();
  const std::from_chars_result result = std::from_chars(digits.begin(), end, exact);
  if (result.ptr == end && result.ec == std::errc()) return exact;
  if (result.ptr == end && result.ec == std::errc::result_out_of_range)
    throw InputError(reader.location(cell), in_quotes(cell) + " does not fit 64 bits with a sign");

  // As spreadsheets and NumPy write them: 3.0, 1e+05 or 1,234,567.
  const double value = reader.real(cell);
  check_not_rounded(reader, cell, value);
  if (value != std::floor(value)) {
    throw InputError(reader.location(cell),
                     in_quotes(cell) +
                         " is not an integer; if its mark groups thousands, save the "
                         "numbers without grouping");
  }
  if (std::abs(value) >= 0x1p53)
    throw InputError(reader.location(cell),
                     in_quotes(cell) + " is exact only if written in plain digits");
  return static_cast<std::int64_t>(value);
}

/// As JSON, Python and NumPy print one: in brackets, between commas or blanks.
bool starts_a_list(TextReader& reader) {
  for (const std::string& line : reader.look_ahead(16)) {
    if (!trim(line).empty()) return starts_with(trim(line), "[");
  }
  return false;
}

std::vector<std::int64_t> read_list(TextReader& reader) {
  constexpr std::string_view between = "[], \t";
  std::vector<std::int64_t> integers;
  while (reader.next()) {
    const std::string_view line = reader.plain_line();
    for (std::size_t start = line.find_first_not_of(between); start != std::string_view::npos;) {
      const std::size_t end = line.find_first_of(between, start);
      integers.push_back(integer_in(reader, line.substr(start, end - start)));
      start = line.find_first_not_of(between, end);
    }
  }
  return integers;
}

bool has_row_names_between_blanks(const std::vector<std::string>& lines) {
  for (std::size_t line = 0; line < lines.size(); ++line) {
    if (omits_row_names(lines, line, ' ')) return true;
  }
  return false;
}

enum class Shape : std::uint8_t { table, column_with_marks, either };

/// "1,200" on a line may be one integer or two. It is one if something shows that: a heading of one
/// word above, a part such as the 000 of "25,000" or the 00 of "5,00", or a no-break space.
Shape shape_of(TextReader& reader) {
  constexpr std::size_t lines_that_decide = 200;
  reader.expect_rows();
  reader.drop_margin(Margin::Kind::empty_cells);
  bool has_rows = false;
  bool has_marks = false;
  bool is_shown = false;
  const std::vector<std::string> lines = reader.look_ahead(lines_that_decide);
  if (has_row_names_between_blanks(lines)) return Shape::table;
  for (const std::string& saved : lines) {
    std::string plain = saved;
    plain_punctuation(plain);
    const std::string_view line = without_quotes(trim(plain));
    if (line.empty() || line[0] == '#') continue;
    const std::optional<Numeral> numeral = read_numeral(line);
    if (!numeral) {
      if (has_rows || is_digit(line[0])) return Shape::table;
      if (is_shown && is_digit(line.back()))
        warn(Location::named(reader.name()),
             in_quotes(line) + " is read as a title, and is not sorted");
      is_shown = line.find_first_of(" \t,;|") == std::string_view::npos;
      continue;
    }
    has_rows = true;
    if (!numeral->could_be_grouped && numeral->value != std::floor(numeral->value))
      return Shape::table;
    // A comma that ends the line only leads to the next one.
    const std::size_t mark = line.substr(0, line.size() - 1).find_first_of(", ");
    if (mark == std::string_view::npos && !numeral->could_be_grouped) continue;
    has_marks = true;
    is_shown |= mark == std::string_view::npos || trim(saved) != line ||
                (line[mark + 1] == '0' && line.size() > mark + 2);
  }
  if (!has_marks) return Shape::table;
  return is_shown ? Shape::column_with_marks : Shape::either;
}

std::vector<std::int64_t> read_column_with_marks(TextReader& reader) {
  std::vector<std::int64_t> integers;
  while (reader.next()) {
    const std::string_view line = without_quotes(trim(reader.plain_line()));
    if (line.empty() || (line[0] == '#' && !starts_with_spreadsheet_error(line))) continue;
    if (integers.empty() && !read_numeral(line)) continue;
    if (line.find_first_of(".,") == std::string_view::npos) {
      integers.push_back(integer_in(reader, line));
      continue;
    }
    const bool is_negative = line[0] == '-';
    const auto size = static_cast<std::int64_t>(
        reader.count(line.substr(is_negative ? 1 : 0), "an integer's size"));
    integers.push_back(is_negative ? -size : size);
  }
  return integers;
}

/// A first row with a slip in it looks like a header.
void doubt_headings(const TableReader& table, const TextReader& reader) {
  for (std::size_t column = 0; column < table.columns(); ++column) {
    for (const std::string& heading : table.headings(column)) {
      if (number_length(heading) == 0) continue;
      warn(Location::named(reader.name()),
           in_quotes(heading) + " is read as a heading, and is not sorted");
      return;
    }
  }
}

/// None if every cell counts.
std::optional<std::size_t> only_column(const TableReader& table, const TextReader& reader) {
  std::vector<std::size_t> numeric;
  std::vector<std::string> names;
  for (std::size_t column = 0; column < table.columns(); ++column) {
    if (!table.holds_numbers(column) || table.holds_row_names(column)) continue;
    numeric.push_back(column);
    const std::vector<std::string>& headings = table.headings(column);
    names.push_back(headings.empty() ? std::to_string(column + 1) : in_quotes(headings.back()));
  }
  if (numeric.size() == table.columns() && table.headings(0).empty()) return std::nullopt;
  if (numeric.size() == 1) return numeric.front();
  throw InputError(Location::named(reader.name()),
                   fmt::format("this table has {} of numbers; set workload.column{}",
                               counted(numeric.size(), "column"),
                               names.empty() ? "" : " to " + list_in_words(names)));
}

std::vector<std::int64_t> read_table(TextReader& reader, const std::string& column) {
  const Shape shape = column == "auto" ? shape_of(reader) : Shape::table;
  if (shape == Shape::column_with_marks) return read_column_with_marks(reader);
  if (shape == Shape::either) {
    warn(Location::named(reader.name()),
         "a line such as 1,200 or 1 200 is read as two integers; if it is one, put a heading of "
         "one word above");
  }
  TableReader table(reader);
  doubt_headings(table, reader);
  const std::optional<std::size_t> chosen =
      column == "auto" ? only_column(table, reader) : table.column_for(column, "workload.column");
  if (!chosen && table.columns() == 2 && table.may_number_rows(0)) {
    warn(Location::named(reader.name()),
         "column 1 may only number the rows, but is sorted too; workload.column=2 leaves it out");
  }
  std::vector<std::int64_t> integers;
  while (table.next()) {
    if (chosen) {
      table.check_not_ragged();
      integers.push_back(integer_in(reader, table.cells()[*chosen]));
      continue;
    }
    for (const std::string_view cell : table.cells()) integers.push_back(integer_in(reader, cell));
  }
  return integers;
}

}  // namespace

std::vector<std::int64_t> read_integers(TextReader& reader, const std::string& column) {
  std::vector<std::int64_t> integers =
      starts_a_list(reader) ? read_list(reader) : read_table(reader, column);
  if (integers.empty())
    throw InputError(Location::named(reader.name()), "this file has no integers");
  return integers;
}

}  // namespace nearside
