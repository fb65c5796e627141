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

/// Whether that line is a header whose first cell stands for the row numbers below it.
bool heads_row_numbers(const std::vector<std::string>& lines, std::size_t header, char separator) {
  Row cells;
  split_cells(lines[header], separator, cells);
  if (cells.size() < 3 || (!cells[0].empty() && !is_heading_of_row_names(cells[0]))) return false;
  cells.erase(cells.begin());
  if (!could_head_columns(cells) || header + 1 == lines.size()) return false;
  const std::size_t columns = cells.size();
  split_cells(lines[header + 1], separator, cells);
  return cells.size() >= columns && cells.size() <= columns + 1 && parse_count(cells[0]);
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
  if (!is_from_r && (separator != ' ' || !starts_with(lines[header], " "))) return false;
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
    margin.empty_cells_ = separator == ' ' ? 0 : count_empty_cells(lines, separator);
    if (margin.empty_cells_ > 0) return margin;
    for (std::size_t line = 0; line < lines.size() && kind != Kind::empty_cells; ++line) {
      if (!heads_row_numbers(lines, line, separator) && !omits_row_names(lines, line, separator))
        continue;
      margin.header_ = line;
      return margin;
    }
  }
  return std::nullopt;
}

void Margin::blank_out(std::string& line) {
  if (!header_) {
    if (!line.empty() && line.find_first_not_of(separator_) >= empty_cells_)
      std::fill_n(line.begin(), std::min(empty_cells_, line.size()), ' ');
    return;
  }
  const std::size_t index = lines_seen_++;
  if (index < *header_) return;
  const std::size_t end =
      line.find(separator_, separator_ == ' ' ? line.find_first_not_of(' ') : 0);
  if (end == std::string::npos) return;
  const std::string_view first = without_quotes(trim(std::string_view(line).substr(0, end)));
  const bool is_margin = index == *header_ ? first.empty() || is_heading_of_row_names(first)
                                           : parse_count(first).has_value();
  if (is_margin) std::fill_n(line.begin(), end + 1, ' ');
}

}  // namespace nearside
