#include "apps/datasets/integer_list.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <optional>

#include "platform/text/encoding.hpp"
#include "platform/text/numbers.hpp"
#include "platform/text/text.hpp"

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
  if (read_numeral(cell).value_or(Numeral()).could_be_grouped) {
    const bool is_negative = cell[0] == '-';
    const auto size = static_cast<std::int64_t>(
        reader.count(cell.substr(is_negative ? 1 : 0), "an integer's size"));
    return is_negative ? -size : size;
  }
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

/// "1,200" on a line may be one integer or two. It is one if something shows that: a heading of one
/// word above, a part such as the 000 of "25,000", or a no-break space. Throws if nothing does.
bool is_one_column_with_marks(TextReader& reader) {
  constexpr std::size_t lines_that_decide = 200;
  reader.expect_rows();
  std::optional<std::string> marked;
  bool has_rows = false;
  bool is_shown = false;
  for (const std::string& saved : reader.look_ahead(lines_that_decide)) {
    std::string plain = saved;
    plain_punctuation(plain);
    const std::string_view line = without_quotes(trim(plain));
    if (line.empty() || line[0] == '#') continue;
    const std::optional<Numeral> numeral = read_numeral(line);
    if (!numeral && !has_rows && !is_digit(line[0])) {
      if (line.find(',') != std::string_view::npos) return false;
      is_shown = plain.find_first_of(" \t,;|\"") == std::string::npos;
      continue;
    }
    if (!numeral || line[0] == ',' ||
        (!numeral->could_be_grouped && numeral->value != std::floor(numeral->value)))
      return false;
    has_rows = true;
    // A comma that ends the line only leads to the next one.
    const std::size_t mark = line.substr(0, line.size() - 1).find_first_of(", .");
    if (mark == std::string_view::npos || (line[mark] == '.' && !numeral->could_be_grouped))
      continue;
    if (!marked) marked = line;
    is_shown |= line[mark] == '.' || trim(saved) != line ||
                (line[mark + 1] == '0' && line.size() > mark + 2);
  }
  if (!marked || is_shown) return marked.has_value();
  throw InputError(
      Location::named(reader.name()),
      fmt::format("a line such as {} can be one integer or several; say which with "
                  "workload.separator=none or {}",
                  in_quotes(*marked), marked->find(',') == std::string::npos ? "blanks" : "comma"));
}

/// None if every cell counts.
std::optional<std::size_t> only_column(const TableReader& table, const TextReader& reader) {
  std::vector<std::size_t> numeric;
  std::vector<std::string> names;
  for (std::size_t column = table.first_column(); column < table.columns(); ++column) {
    if (!table.holds_numbers(column)) continue;
    numeric.push_back(column);
    const std::vector<std::string>& headings = table.headings(column);
    names.push_back(headings.empty() ? std::to_string(column + 1) : in_quotes(headings.back()));
  }
  if (numeric.size() == table.columns() - table.first_column() && table.headings(0).empty())
    return std::nullopt;
  if (numeric.size() == 1) return numeric.front();
  throw InputError(Location::named(reader.name()),
                   fmt::format("this table has {} of numbers; set workload.column{}",
                               counted(numeric.size(), "column"),
                               names.empty() ? "" : " to " + list_in_words(names)));
}

std::vector<std::int64_t> read_table(TextReader& reader, const std::string& column,
                                     TableHints hints) {
  if (column == "auto" && hints.separator == TableHints::Separator::automatic &&
      hints.skip_lines == 0 && is_one_column_with_marks(reader))
    hints.separator = TableHints::Separator::none;
  TableReader table(reader, hints);
  const std::optional<std::size_t> chosen =
      column == "auto" ? only_column(table, reader) : table.column_for(column, "workload.column");
  if (!chosen && table.columns() == table.first_column() + 2)
    table.doubt_first_column("workload.column says which to sort");
  table.note_use(chosen ? fmt::format("integers in column {}", *chosen + 1)
                        : "an integer in every cell");
  std::vector<std::int64_t> integers;
  table.for_each_row([&] {
    const Cells& cells = table.cells();
    if (chosen) table.check_not_ragged();
    const std::size_t end = chosen ? *chosen + 1 : cells.size();
    for (std::size_t each = chosen.value_or(table.first_column()); each < end; ++each)
      integers.push_back(integer_in(reader, cells[each]));
  });
  return integers;
}

}  // namespace

std::vector<std::int64_t> read_integers(TextReader& reader, const std::string& column,
                                        const TableHints& hints) {
  std::vector<std::int64_t> integers =
      starts_a_list(reader) ? read_list(reader) : read_table(reader, column, hints);
  if (integers.empty())
    throw InputError(Location::named(reader.name()), "this file has no integers");
  return integers;
}

}  // namespace nearside
