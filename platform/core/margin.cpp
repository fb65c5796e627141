#include "platform/core/margin.hpp"

#include <algorithm>

#include "platform/core/numbers.hpp"
#include "platform/core/sheet.hpp"
#include "platform/core/text.hpp"

namespace nearside {
namespace {

using Row = std::vector<std::string_view>;

constexpr std::size_t rows_that_show_names = 200;

bool could_head_columns(const Row& cells) {
  return !cells.empty() && (count_numerals(cells) == 0 || are_column_numbers(cells));
}

bool has_number_without_quotes(const Row& cells, std::string_view line) {
  return std::any_of(cells.begin(), cells.end(), [line](std::string_view cell) {
    const auto place = static_cast<std::size_t>(cell.data() - line.data());
    return place > 0 && line[place - 1] != '"' && read_numeral(cell);
  });
}

/// pandas writes one blank for the index, or when it prints, sets each heading above its column.
bool is_laid_out_by_pandas(const std::string& header, const std::string& row) {
  return starts_with(header, " ") && !starts_with(row, " ") &&
         (header.find("  ") == std::string::npos || header.size() == row.size());
}

bool stands_above_row_numbers(std::string_view heading) {
  return heading.empty() || heading == "index" || is_heading_of_row_names(heading);
}

/// Whether the lines from that one on, two or more, start with numbers that rise by one.
bool counts_up(const std::vector<std::string>& lines, std::size_t first, char separator) {
  std::vector<std::uint64_t> numbers;
  Row cells;
  for (std::size_t line = first; line < lines.size(); ++line) {
    split_cells(lines[line], separator, cells);
    if (cells.empty()) break;
    numbers.push_back(parse_count(cells[0]).value_or(UINT64_MAX));
    if (numbers.front() > 1 || numbers.back() != numbers.front() + (line - first)) return false;
  }
  return numbers.size() > 1;
}

/// If that line is a header, how many columns of row numbers start the rows below it.
std::size_t count_row_numbers(const std::vector<std::string>& lines, std::size_t header,
                              char separator) {
  // No title has a word for each field of a format that is this wide, and rows that count up.
  constexpr std::size_t wide = 5;
  if (omits_row_names(lines, header, separator)) return 1;
  Row headings;
  Row cells;
  split_cells(lines[header], separator, headings);
  if (headings.size() < 3 || header + 1 == lines.size()) return 0;
  split_cells(lines[header + 1], separator, cells);
  if (cells.empty() || !parse_count(cells[0])) return 0;
  const auto data = std::find_if_not(headings.begin(), headings.end(), stands_above_row_numbers);
  if (!could_head_columns({data, headings.end()})) return 0;
  if (data != headings.begin()) {
    const bool fits = cells.size() == headings.size() || cells.size() + 1 == headings.size();
    return fits ? static_cast<std::size_t>(data - headings.begin()) : 0;
  }
  const bool is_one_short = headings.size() >= wide && cells.size() == headings.size() + 1;
  return is_one_short && counts_up(lines, header + 1, separator) ? 1 : 0;
}

/// How many cells are empty at the start of most rows.
std::size_t count_empty_cells(const std::vector<std::string>& lines, char separator) {
  std::vector<std::size_t> counts;
  for (const std::string& line : lines) {
    if (std::any_of(line.begin(), line.end(), is_digit))
      counts.push_back(line.find_first_not_of(separator));
  }
  std::sort(counts.begin(), counts.end());
  return counts.empty() ? 0 : counts[counts.size() / 2];
}

}  // namespace

bool are_column_numbers(const Row& cells) {
  for (std::size_t column = 0; column < cells.size(); ++column) {
    if (cells[column] != std::to_string(column)) return false;
  }
  return !cells.empty();
}

bool is_heading_of_row_names(std::string_view heading) {
  return heading == "Unnamed: 0" || starts_with(heading, "Unnamed: 0.") || heading == "...1";
}

bool omits_row_names(const std::vector<std::string>& lines, std::size_t header, char separator) {
  // R quotes headings and row names, but no number. pandas counts the rows from 0.
  const bool is_from_r = starts_with(lines[header], "\"");
  if (header + 1 == lines.size()) return false;
  if (!is_from_r && (separator != ' ' || !is_laid_out_by_pandas(lines[header], lines[header + 1])))
    return false;
  Row cells;
  split_cells(lines[header], separator, cells);
  if (!could_head_columns(cells)) return false;
  const std::size_t columns = cells.size() + 1;
  std::size_t rows = 0;
  bool has_full_row = false;
  for (std::size_t line = header + 1; line < lines.size() && rows < rows_that_show_names; ++line) {
    split_cells(lines[line], separator, cells);
    if (cells.empty()) break;
    if (is_from_r ? !starts_with(lines[line], "\"") : cells[0] != std::to_string(rows))
      return false;
    if (rows++ == 0 && !has_number_without_quotes(cells, lines[line])) return false;
    has_full_row |= cells.size() == columns;
  }
  return has_full_row && (is_from_r || rows > 1);
}

std::optional<Margin> Margin::find(const std::vector<std::string>& lines, Kind kind) {
  Margin margin;
  for (const char separator : {',', ';', '\t', '|', ' '}) {
    margin.separator_ = separator;
    margin.cells_ = separator == ' ' ? 0 : count_empty_cells(lines, separator);
    if (margin.cells_ > 0) return margin;
    for (std::size_t line = 0; line < lines.size() && kind != Kind::empty_cells; ++line) {
      margin.cells_ = count_row_numbers(lines, line, separator);
      if (margin.cells_ == 0) continue;
      margin.header_ = line;
      return margin;
    }
  }
  return std::nullopt;
}

void Margin::blank_out(std::string& line) {
  if (!header_) {
    if (!line.empty() && line.find_first_not_of(separator_) >= cells_)
      std::fill_n(line.begin(), std::min(cells_, line.size()), ' ');
    return;
  }
  const std::size_t index = lines_seen_++;
  if (index < *header_) return;
  std::size_t begin = 0;
  for (std::size_t cell = 0; cell < cells_; ++cell) {
    const std::size_t end =
        line.find(separator_, separator_ == ' ' ? line.find_first_not_of(' ') : begin);
    if (end == std::string::npos) return;
    const std::string_view text = without_quotes(trim(std::string_view(line).substr(0, end)));
    if (index == *header_ ? !stands_above_row_numbers(text) : !parse_count(text)) return;
    begin = end + 1;
    std::fill_n(line.begin(), begin, ' ');
  }
}

}  // namespace nearside
