#include "platform/core/table_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include "platform/core/csv.hpp"
#include "platform/core/numbers.hpp"
#include "platform/core/sheet.hpp"
#include "platform/core/text.hpp"

namespace nearside {
namespace {

using Cells = std::vector<std::string_view>;

constexpr std::size_t lines_that_decide = 200;
constexpr char blanks = ' ';
/// Of two that fit equally, the first is taken: a comma may be a decimal mark, and a blank padding.
constexpr std::array separators{'\t', ';', '|', ',', blanks};
constexpr char number_cell = 'n';
constexpr char text_cell = 't';

/// A missing value counts, so that its row is refused and not taken for a title.
bool stands_for_a_number(std::string_view cell) {
  if (read_numeral(cell) || starts_with_spreadsheet_error(cell)) return true;
  // What a spreadsheet shows in a column that is too narrow.
  if (cell.size() >= 3 && cell.find_first_not_of('#') == std::string_view::npos) return true;
  constexpr std::array words{"nan", "na", "n/a", "null", "inf", "infinity"};
  if (starts_with(cell, "-") || starts_with(cell, "+")) cell.remove_prefix(1);
  return std::find(words.begin(), words.end(), to_lower(cell)) != words.end();
}

std::string pattern_of(const Cells& cells, const TableHints& hints) {
  std::string pattern;
  for (const std::string_view cell : cells) {
    const std::string_view number = cell.substr(0, cell.find_last_not_of(hints.unit_letters) + 1);
    pattern += stands_for_a_number(number) ? number_cell : text_cell;
  }
  return pattern;
}

/// pandas numbers the columns that have no names from 0. That shows if it has also written an empty
/// heading for the row names, or a usual one for the classes.
bool is_numbered_header(const Cells& cells) {
  std::size_t numbered = 0;
  for (std::size_t column = 0; column < cells.size(); ++column) {
    if (cells[column] == std::to_string(numbered)) {
      ++numbered;
    } else if (!is_heading_of_classes(cells[column]) && (column > 0 || !cells[column].empty())) {
      return false;
    }
  }
  return numbered < cells.size();
}

struct Fit {
  std::string pattern;
  double score = 0;
};

/// The commonest pattern with numbers in it, scored by how many lines have it and how numeric it
/// is.
Fit fit_of(const std::vector<std::string>& lines, char separator, std::size_t fewest_cells,
           const TableHints& hints) {
  std::map<std::string, std::size_t> counts;
  Fit best;
  Cells cells;
  for (const std::string& line : lines) {
    split_cells(line, separator, cells);
    if (cells.size() < fewest_cells || starts_with(cells[0], "#") || starts_with(cells[0], "%")) {
      continue;
    }
    const std::string pattern = pattern_of(cells, hints);
    const auto numbers =
        static_cast<std::size_t>(std::count(pattern.begin(), pattern.end(), number_cell));
    const double score =
        static_cast<double>(++counts[pattern] * numbers) / static_cast<double>(pattern.size());
    if (score > best.score) best = {pattern, score};
  }
  return best;
}

}  // namespace

bool is_heading_of_classes(std::string_view heading) {
  constexpr std::array names{"label", "class", "target", "category"};
  return std::find(names.begin(), names.end(), to_lower(heading)) != names.end();
}

TableReader::TableReader(TextReader& reader, TableHints hints) : reader_(reader), hints_(hints) {
  reader_.expect_rows();
  std::vector<std::string> lines;
  // A long preamble must not hide the data.
  for (std::size_t wanted = lines_that_decide; pattern_.empty(); wanted *= 4) {
    lines = reader_.look_ahead(wanted);
    for (std::string& line : lines) plain_punctuation(line);
    choose_separator(lines);
    if (pattern_.empty() && (lines.size() < wanted || wanted > 100 * lines_that_decide)) {
      throw InputError(Location::named(reader_.name()),
                       lines.empty()
                           ? "the file is empty"
                           : "the file has no rows of numbers; names cannot stand for them");
    }
  }
  find_header(lines);
  while (unheaded_columns_ < columns() && !headings_[unheaded_columns_].empty() &&
         headings_[unheaded_columns_].front().empty() &&
         (unheaded_columns_ == 0 || headings_[unheaded_columns_].back().empty()))
    ++unheaded_columns_;
  for (std::size_t column = 0; column < columns(); ++column) {
    for (const std::string& heading : headings_[column])
      column_of_.emplace(to_lower(heading), column);
  }
  find_decimal_mark(lines);
  find_row_numbers(lines);
}

void TableReader::choose_separator(const std::vector<std::string>& lines) {
  Fit best;
  for (const char separator : separators) {
    Fit fit = fit_of(lines, separator, 2, hints_);
    if (fit.score <= best.score) continue;
    best = std::move(fit);
    separator_ = separator;
  }
  // A row of "1,2" would pass for one number, so a ragged table could pass for one column.
  const bool is_all_numbers = best.score > 0 && best.pattern.find(text_cell) == std::string::npos;
  Fit single = fit_of(lines, blanks, 1, hints_);
  const bool commas_are_decimal = hints_.decimal_mark == ',' && separator_ == ',';
  if (commas_are_decimal ? single.score >= best.score
                         : !is_all_numbers && single.score > best.score) {
    best = std::move(single);
    separator_ = blanks;
  }
  pattern_ = best.pattern;
}

// Whatever stands above a header is a title. Below the last one, a row that looks like data is
// data.
void TableReader::find_header(const std::vector<std::string>& lines) {
  headings_.resize(columns());
  std::optional<std::size_t> first_data;
  for (std::size_t line = 0; line < lines.size(); ++line) {
    split_cells(lines[line], separator_, cells_);
    if (cells_.empty()) continue;
    if (is_comment(lines[line])) {
      // NumPy writes its header as a comment.
      split_cells(std::string_view(lines[line]).substr(lines[line].find_first_of("#%/") + 1),
                  separator_, cells_);
      if (cells_.size() == columns() && !looks_like_data()) add_headings();
    } else if (is_header(lines, line)) {
      add_headings();
      hints_.has_header = false;
      first_data.reset();
    } else if (looks_like_data()) {
      first_data = first_data.value_or(line);
      if (pattern_of(cells_, hints_) == pattern_) break;
    }
  }
  lines_to_skip_ = first_data.value_or(lines.size());
}

bool TableReader::is_header(const std::vector<std::string>& lines, std::size_t line) const {
  if (cells_.size() + 1 == columns()) return omits_row_names(lines, line, separator_);
  if (cells_.size() != columns()) return false;
  return hints_.has_header || !looks_like_data() || is_numbered_header(cells_);
}

void TableReader::add_headings() {
  const std::size_t missing = columns() - cells_.size();
  for (std::size_t column = 0; column < columns(); ++column) {
    headings_[column].push_back(column < missing ? "" : text(column - missing));
  }
}

std::optional<std::size_t> TableReader::find_column(std::string_view heading) const {
  const auto found = column_of_.find(to_lower(heading));
  return found == column_of_.end() ? std::nullopt : std::optional(found->second);
}

std::size_t TableReader::column_for(std::string_view name, std::string_view key) const {
  if (const std::optional<std::size_t> column = find_column(name)) return *column;
  const std::uint64_t number = parse_count(name).value_or(0);
  if (number >= 1 && number <= columns()) return number - 1;
  throw InputError(
      Location::named(reader_.name()),
      fmt::format("{} asks for the column {}, but {}; their numbers are 1 to {}", key,
                  in_quotes(name),
                  headings(0).empty() ? "the columns have no headings" : "none has that heading",
                  columns()));
}

bool TableReader::holds_row_names(std::size_t column) const {
  if (columns() == 1 || headings_.at(column).empty()) return false;
  return column < unheaded_columns_ || is_heading_of_row_names(headings_[column].back());
}

void TableReader::find_row_numbers(const std::vector<std::string>& lines) {
  constexpr std::size_t fewest_rows = 8;
  may_number_rows_.assign(columns(), true);
  std::vector<std::uint64_t> start(columns());
  std::size_t rows = 0;
  for (std::size_t line = lines_to_skip_; line < lines.size(); ++line) {
    split_cells(lines[line], separator_, cells_);
    if (cells_.size() != columns() || is_comment(lines[line])) continue;
    for (std::size_t column = 0; column < columns(); ++column) {
      if (rows == 0 && cells_[column] == "1") start[column] = 1;
      if (may_number_rows_[column] && cells_[column] != std::to_string(start[column] + rows))
        may_number_rows_[column] = false;
    }
    ++rows;
  }
  if (rows < fewest_rows) may_number_rows_.assign(columns(), false);
  if (rises_below_a_short_line(lines)) may_number_rows_.front() = true;
}

// Without quotes, R's header cannot be told from a title.
bool TableReader::rises_below_a_short_line(const std::vector<std::string>& lines) {
  if (lines_to_skip_ == 0 || lines_to_skip_ + 1 >= lines.size() || !headings_.front().empty())
    return false;
  split_cells(lines[lines_to_skip_ - 1], separator_, cells_);
  if (cells_.empty() || cells_.size() + 1 != columns() || is_comment(lines[lines_to_skip_ - 1]))
    return false;
  std::optional<std::uint64_t> last;
  for (std::size_t line = lines_to_skip_; line < lines.size(); ++line) {
    split_cells(lines[line], separator_, cells_);
    if (cells_.empty()) continue;
    const std::optional<std::uint64_t> number = parse_count(cells_.front());
    if (number <= std::exchange(last, number)) return false;
  }
  return true;
}

void TableReader::find_decimal_mark(const std::vector<std::string>& lines) {
  std::set<char> marks;
  for (std::size_t line = lines_to_skip_; line < lines.size(); ++line) {
    split_cells(lines[line], separator_, cells_);
    for (std::size_t column = 0; column < std::min(cells_.size(), columns()); ++column) {
      const std::optional<Numeral> numeral =
          holds_numbers(column) ? read_numeral(cells_[column]) : std::nullopt;
      if (numeral && numeral->decimal_mark != '\0' && !numeral->could_be_grouped)
        marks.insert(numeral->decimal_mark);
    }
  }
  if (hints_.decimal_mark != '\0') marks = {hints_.decimal_mark};
  if (marks.size() == 1) reader_.number_style().set_decimal_mark(*marks.begin());
  // Semicolons are what spreadsheets write where a point groups thousands.
  if (separator_ == ';') reader_.number_style().doubt_points();
}

bool TableReader::holds_numbers(std::size_t column) const {
  return pattern_.at(column) == number_cell;
}

bool TableReader::is_comment(std::string_view line) const {
  line = trim(line);
  if (!starts_with(line, "#") && !starts_with(line, "%") && !starts_with(line, "//")) return false;
  // A cell such as "#N/A" or "#ff0000" starts a row like any other.
  const bool is_a_rule = line.find_first_not_of('#') == std::string_view::npos;
  return is_a_rule || line.size() == 1 || is_blank(line[1]) ||
         pattern_of(cells_, hints_) != pattern_;
}

/// Even if it is faulty, so that it is refused and not skipped.
bool TableReader::looks_like_data() const {
  const std::string pattern = pattern_of(cells_, hints_);
  const std::size_t first = pattern_.find(number_cell);
  if (pattern.size() != columns()) {
    return pattern.find(text_cell) == std::string::npos ||
           (first < pattern.size() && pattern[first] == number_cell && separator_ != blanks);
  }
  for (std::size_t column = 0; column < columns(); ++column) {
    if (holds_numbers(column) && pattern[column] == number_cell) return true;
  }
  return false;
}

bool TableReader::next() {
  while (reader_.next()) {
    if (lines_to_skip_ > 0) {
      --lines_to_skip_;
      continue;
    }
    const std::string_view line = reader_.plain_line();
    split_cells(line, separator_, cells_);
    if (!cells_.empty() && !is_comment(line)) return true;
  }
  return false;
}

std::string TableReader::text(std::size_t column) const {
  return with_quotes_undoubled(cells_.at(column));
}

void TableReader::check_not_ragged() const {
  if (cells_.size() == columns()) return;
  throw InputError(
      cells_.size() > columns() ? reader_.location(cells_[columns()]) : reader_.location(),
      fmt::format("this row has {}, but the other rows have {}", counted(cells_.size(), "value"),
                  columns()));
}

}  // namespace nearside
