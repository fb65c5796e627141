#include "platform/text/table_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
#include <set>
#include <utility>

#include "platform/text/csv.hpp"
#include "platform/text/numbers.hpp"
#include "platform/text/sheet.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

constexpr std::size_t lines_that_decide = 200;
constexpr std::size_t most_header_lines = 3;

/// By TableHints::Separator, from 1. Of two that fit equally, the first is taken, since a comma may
/// be a decimal mark and a blank padding.
constexpr std::array<std::pair<char, const char*>, 6> separators{{{'\t', "tabs"},
                                                                  {';', "semicolons"},
                                                                  {'|', "bars"},
                                                                  {',', "commas"},
                                                                  {' ', "blanks"},
                                                                  {'\n', "nothing"}}};

bool has_comment_mark(std::string_view line) {
  line = trim(line);
  return (starts_with(line, "#") && !starts_with_spreadsheet_error(line)) ||
         (starts_with(line, "%") && !starts_with(line, "%X")) || starts_with(line, "//") ||
         starts_with(line, "@");
}

/// What stands in the place of a number that is not known.
bool is_missing_value(std::string_view cell) {
  constexpr std::array words{"?", "na", "n.a.", "n/a", "nan", "null", "none", "inf", "infinity"};
  if (starts_with(cell, "-") || starts_with(cell, "+")) cell.remove_prefix(1);
  return starts_with_spreadsheet_error(cell) || starts_with(cell, "###") ||
         std::find(words.begin(), words.end(), to_lower(cell)) != words.end();
}

/// A number with a slip in it, such as 2.5x, but not words such as "2020 sales".
bool starts_like_a_number(std::string_view cell) {
  const std::string_view start = cell.substr(0, number_length(cell));
  return std::any_of(start.begin(), start.end(), is_digit) &&
         cell.find(' ') == std::string_view::npos;
}

/// What pandas and R head their row names with, when they write them or have read them back.
bool is_heading_of_row_names(std::string_view heading) {
  return heading.empty() || starts_with(heading, "Unnamed: 0") || heading == "...1";
}

/// Whether they are whole numbers that rise by one from the `first`.
bool count_up(const Cells& cells, std::uint64_t first) {
  for (std::size_t index = 0; index < cells.size(); ++index) {
    if (cells[index] != std::to_string(first + index)) return false;
  }
  return !cells.empty();
}

/// Of the rows that have it.
Cells column_of(const std::vector<Cells>& rows, std::size_t column) {
  Cells cells;
  for (const Cells& row : rows) {
    if (column < row.size()) cells.push_back(row[column]);
  }
  return cells;
}

std::vector<Cells> rows_of(const std::vector<std::string>& lines, char separator) {
  std::vector<Cells> rows;
  for (const std::string& line : lines) {
    if (has_comment_mark(line)) continue;
    split_cells(line, separator, rows.emplace_back());
    if (rows.back().empty()) rows.pop_back();
  }
  return rows;
}

}  // namespace

bool is_heading_of_classes(std::string_view heading) {
  constexpr std::array names{"label", "class", "target", "category"};
  return std::find(names.begin(), names.end(), to_lower(heading)) != names.end();
}

void TableHints::declare(Parameters& keys) {
  key_prefix = keys.prefix();
  keys.add_choice("separator", separator,
                  {"auto", "tab", "semicolon", "bar", "comma", "blanks", "none"},
                  "What stands between the cells of the input")
      .or_default("auto");
  keys.add_choice("decimal_mark", decimal_mark, {"auto", "point", "comma"},
                  "For an input whose numbers all look like 1,234 or 1.234")
      .or_default("auto");
  keys.add_choice("header", header, {"auto", "true", "false"},
                  "Whether a first row with numbers in it is a header; others are found anyway")
      .or_default("auto");
  keys.add("skip_lines", skip_lines, {"0", "1e9"}, "Lines at the start of the input to pass over")
      .or_default("0");
}

TableReader::TableReader(TextReader& reader, TableHints hints)
    : reader_(reader), hints_(std::move(hints)) {
  reader_.expect_rows();
  while (reader_.line_number() < hints_.skip_lines && reader_.next()) continue;
  take_sample();
  choose_separator();
  find_columns();
  read_preamble();
  first_line_ = reader_.line_number();
  study_first_rows();
  check_first_row();

  if (hints_.skip_lines > 0)
    dialect_ += "; skipped the first " + counted(hints_.skip_lines, "line");
  dialect_ += header_lines_.empty() ? "; no header"
                                    : "; header on line " + list_in_words(header_lines_, "and");
  if (first_column_ > 0) dialect_ += fmt::format("; data from column {}", first_column_ + 1);
  find_decimal_mark();
  reader_.note_dialect(dialect_);
}

/// Comments, however many, must not hide the data.
void TableReader::take_sample() {
  const auto is_no_row = [](const std::string& line) {
    return trim(line).empty() || has_comment_mark(line);
  };
  for (std::size_t wanted = lines_that_decide;; wanted *= 4) {
    sample_ = reader_.look_ahead(wanted);
    const bool is_all = sample_.size() < wanted;
    sample_.erase(std::remove_if(sample_.begin(), sample_.end(), is_no_row), sample_.end());
    if (is_all || 2 * sample_.size() >= lines_that_decide || wanted > 100 * lines_that_decide)
      break;
  }
  sample_.resize(std::min(sample_.size(), lines_that_decide));
  for (std::string& line : sample_) plain_punctuation(line);
}

/// How well the separator leaves numbers in the sample. It is greatest if all cells are such.
double TableReader::score_of(char separator) {
  const bool has_decimal_commas = hints_.decimal_mark == TableHints::DecimalMark::comma;
  const auto most_lines_have = [this](std::string_view marks) {
    const auto has_one = [marks](const std::string& line) {
      return line.find_first_of(marks) != std::string::npos;
    };
    return 2 * static_cast<std::size_t>(std::count_if(sample_.begin(), sample_.end(), has_one)) >=
           sample_.size();
  };
  const bool is_plainly_used =
      separator != ',' && separator != ' ' && most_lines_have({&separator, 1});
  double score = 0;
  for (const std::string& line : sample_) {
    split_cells(line, separator, cells_);
    cells_.erase(std::remove(cells_.begin(), cells_.end(), ""), cells_.end());
    const auto numbers = std::count_if(cells_.begin(), cells_.end(),
                                       [this](std::string_view cell) { return is_number(cell); });
    if (numbers == 0) continue;
    // "1,5" and "1 500" would pass for one number.
    if (cells_.size() == 1 && !is_plainly_used &&
        cells_[0].find_first_of(has_decimal_commas ? " " : ", ") != std::string_view::npos)
      continue;
    const double share = static_cast<double>(numbers) / static_cast<double>(cells_.size());
    score += share * share;
  }
  // Where most lines have one of the others, a comma or a blank is hardly a separator.
  const bool is_weak =
      separator == ',' ? most_lines_have(";|\t") : separator == ' ' && most_lines_have(";|");
  return is_weak ? score / 100 : score;
}

void TableReader::choose_separator() {
  auto chosen = static_cast<std::size_t>(hints_.separator) - 1;
  if (hints_.separator == TableHints::Separator::automatic) {
    chosen = static_cast<std::size_t>(TableHints::Separator::blanks) - 1;
    double best = score_of(' ');
    for (std::size_t each = chosen; each-- > 0;) {
      const char separator = separators.at(each).first;
      const bool occurs =
          std::any_of(sample_.begin(), sample_.end(), [this, separator](const std::string& line) {
            split_cells(line, separator, cells_);
            return cells_.size() > 1;
          });
      const double score = score_of(separator);
      const bool loses_ties =
          separator == ',' && hints_.decimal_mark == TableHints::DecimalMark::comma;
      if (!occurs || score < best || (score == best && loses_ties)) continue;
      best = score;
      chosen = each;
    }
  }
  separator_ = separators.at(chosen).first;
  dialect_ = fmt::format("{} between cells", separators.at(chosen).second);
}

/// There are as many as most rows with numbers have, and each holds what most of its cells do.
void TableReader::find_columns() {
  const auto is_value = [this](std::string_view cell) { return is_number(cell); };
  std::map<std::size_t, double> weight_of_width;
  std::vector<Cells> rows;
  for (Cells& row : rows_of(sample_, separator_)) {
    const auto numbers = static_cast<double>(std::count_if(row.begin(), row.end(), is_value));
    if (numbers == 0) continue;
    weight_of_width[row.size()] += numbers / static_cast<double>(row.size());
    rows.push_back(std::move(row));
  }
  if (rows.empty()) {
    const bool is_empty = sample_.empty();
    while (reader_.next() && (trim(reader_.line()).empty() || has_comment_mark(reader_.line())))
      continue;
    throw InputError(is_empty ? Location::named(reader_.name()) : reader_.location(),
                     is_empty ? "the file is empty, or has only comments"
                              : "the file has no rows of numbers; names cannot stand for them");
  }
  if (hints_.is_ragged) {
    holds_numbers_.assign(weight_of_width.rbegin()->first, true);
    return;
  }
  const auto by_weight = [](const auto& a, const auto& b) { return a.second < b.second; };
  const std::size_t width =
      std::max_element(weight_of_width.rbegin(), weight_of_width.rend(), by_weight)->first;
  rows.erase(std::remove_if(rows.begin(), rows.end(),
                            [width](const Cells& row) { return row.size() != width; }),
             rows.end());
  for (std::size_t column = 0; column < width; ++column) {
    std::int64_t votes = 0;
    bool is_empty = true;
    for (const std::string_view cell : column_of(rows, column)) {
      if (!cell.empty()) votes += is_number(cell) || is_missing_value(cell) ? 1 : -1;
      is_empty &= cell.empty();
    }
    holds_numbers_.push_back(!is_empty && votes >= 0);
  }
}

void TableReader::read_preamble() {
  const std::string remedy = "pass them over with " + hints_.key_prefix + "skip_lines";
  std::optional<Location> first_header;
  headings_.resize(columns());
  while (reader_.next()) {
    const std::string_view line = reader_.plain_line();
    split_cells(line, separator_, cells_);
    if (cells_.empty()) continue;
    if (is_comment()) {
      // NumPy writes its header as a comment.
      split_cells(trim(line).substr(1), separator_, cells_);
      if (cells_.size() == columns() && !could_be_data() && !hints_.is_ragged) add_headings();
    } else if (is_header()) {
      if (!first_header) first_header = reader_.location();
      if (header_lines_.size() == most_header_lines) {
        throw InputError(
            *first_header,
            "this line and the next three have no numbers where the rows have. If they "
            "are data, names cannot stand for numbers; if they are headings, " +
                remedy);
      }
      follows_short_line_ = cells_.size() + 1 == columns() && hints_.is_ragged;
      header_lines_.push_back(std::to_string(reader_.line_number()));
      add_headings();
    } else if (could_be_data() || (first_header && is_digit(trim(line).front()))) {
      return;
    } else {
      follows_short_line_ =
          cells_.size() + 1 == columns() && (separator_ == ' ' || cells_.size() > 1);
      reader_.skip_title(remedy);
    }
  }
  throw InputError(Location::named(reader_.name()), "the file has only a header");
}

bool TableReader::is_number(std::string_view cell) const {
  return read_numeral(cell.substr(0, cell.find_last_not_of(hints_.unit_letters) + 1)).has_value();
}

/// A cell such as "#ff0000" starts a row like any other.
bool TableReader::is_comment() const {
  const std::string_view line = trim(reader_.line());
  if (!has_comment_mark(line)) return false;
  if (cells_.size() != columns() || columns() == 1 || hints_.is_ragged || line.size() == 1 ||
      is_blank(line[1]))
    return true;
  return (holds_numbers(0) && !is_missing_value(cells_[0])) || !could_be_data();
}

/// Even if it is faulty, so that it is refused and not skipped.
bool TableReader::could_be_data() const {
  const bool fits = cells_.size() == columns() && !hints_.is_ragged;
  std::size_t places = 0;
  std::size_t numbers = 0;
  std::size_t missing = 0;
  for (std::size_t column = 0; column < cells_.size(); ++column) {
    if (cells_[column].empty() || (fits && !holds_numbers(column))) continue;
    ++places;
    numbers += is_number(cells_[column]) || starts_like_a_number(cells_[column]) ? 1 : 0;
    missing += is_missing_value(cells_[column]) ? 1 : 0;
  }
  return fits ? numbers > 0 || (missing > 0 && missing == places)
              : 2 * (numbers + missing) > places;
}

bool TableReader::is_header() {
  if (cells_.size() + 1 == columns() && omits_row_names()) return true;
  // A column that is empty at the right is not among them, but has its heading.
  const bool fits = separator_ == ' ' ? cells_.size() == columns() : cells_.size() >= columns();
  if (hints_.is_ragged ? cells_.size() < 2 : !fits) return false;
  if (!could_be_data())
    return !hints_.is_ragged || cells_.size() >= columns() || !is_heading_of_row_names(cells_[0]);
  if (hints_.header != TableHints::Header::automatic)
    return std::exchange(hints_.header, TableHints::Header::no) == TableHints::Header::yes;
  // Some columns may be numbered and others named.
  const std::size_t last = std::min(columns(), cells_.size()) - 1;
  const bool ends_with_name =
      holds_numbers(last) && std::all_of(cells_[last].begin(), cells_[last].end(), is_letter) &&
      !is_missing_value(cells_[last]) &&
      count_up({cells_.begin(), cells_.begin() + static_cast<std::ptrdiff_t>(last)}, 0);
  if (!hints_.is_ragged && (ends_with_name || is_heading_of_classes(cells_.back()))) return true;
  // pandas numbers the columns that have no names, beside the heading of the rows' names.
  const auto begin = std::find_if_not(cells_.begin(), cells_.end(), is_heading_of_row_names);

  const std::vector<std::string> next = reader_.look_ahead(1);
  return begin != cells_.begin() && count_up({begin, cells_.end()}, 0) && !next.empty() &&
         !starts_with(next[0], std::string(1, separator_));
}

/// R writes no heading for its row names, and between blanks that of pandas does not show.
bool TableReader::omits_row_names() {
  constexpr std::size_t more_words_than_a_title = 5;
  const std::string_view line = reader_.line();
  const std::vector<std::string> lines = reader_.look_ahead(lines_that_decide);
  const Cells names = column_of(rows_of(lines, separator_), 0);
  if (names.empty() || (could_be_data() && !count_up(cells_, 0))) return false;
  const std::string& row = lines.front();
  if (starts_with(line, "\""))
    return starts_with(row, "\"") &&
           std::count(row.begin(), row.end(), '"') < static_cast<std::ptrdiff_t>(2 * columns());
  const bool is_from_pandas =
      starts_with(line, " ") && !starts_with(row, " ") &&
      (line.find("  ") == std::string_view::npos || line.size() == row.size());
  if (is_from_pandas) return names.size() > 1 && count_up(names, 0);
  return cells_.size() >= more_words_than_a_title && !could_be_data() && names.size() > 1 &&
         count_up(names, 1);
}

void TableReader::add_headings() {
  const bool lacks_first =
      cells_.size() + 1 == columns() && (!hints_.is_ragged || omits_row_names());
  if (lacks_first) cells_.emplace(cells_.begin());
  for (std::size_t column = 0; column < std::min(columns(), cells_.size()); ++column) {
    const std::string& heading = headings_[column].emplace_back(text(column));
    column_of_.emplace(to_lower(heading), column);
  }
}

void TableReader::study_first_rows() {
  sample_ = reader_.look_ahead(lines_that_decide - 1);
  sample_.emplace(sample_.begin(), reader_.line());
  for (std::string& line : sample_) plain_punctuation(line);
  first_rows_ = rows_of(sample_, separator_);
  if (first_rows_.empty()) split_cells(sample_.front(), separator_, first_rows_.emplace_back());
  for (; first_column_ + 1 < columns(); ++first_column_) {
    const Cells cells = column_of(first_rows_, first_column_);
    const std::vector<std::string>& headings = headings_[first_column_];
    if (std::all_of(cells.begin(), cells.end(), std::mem_fn(&std::string_view::empty))) {
      empty_columns_.push_back(first_column_);
    } else if (headings.empty() || !is_heading_of_row_names(headings.front())) {
      break;
    }
  }
}

/// pandas numbers columns from 0, and people by years. If no other row has those numbers, they are
/// as likely to be a header as data.
void TableReader::check_first_row() const {
  if (hints_.header != TableHints::Header::automatic || !headings_.front().empty() ||
      separator_ == ' ' || first_rows_.size() < 2)
    return;
  Cells first;
  for (std::size_t column = first_column_; column < std::min(columns(), cells_.size()); ++column) {
    if (holds_numbers(column)) first.push_back(cells_[column]);
  }
  const std::uint64_t start = first.size() < 2 ? 1 : parse_count(first[0]).value_or(1);
  if ((start != 0 && (start < 1900 || start >= 2100)) || !count_up(first, start)) return;
  const std::set<std::string_view> numbers(first.begin(), first.end());
  const auto repeats_one = [&numbers](const Cells& row) {
    return std::any_of(row.begin(), row.end(),
                       [&numbers](std::string_view cell) { return numbers.count(cell) > 0; });
  };
  if (std::any_of(first_rows_.begin() + 1, first_rows_.end(), repeats_one)) return;
  throw InputError(
      reader_.location(),
      fmt::format("this line can be a header that numbers the columns, or a row of data; say "
                  "which with {}header=true or false",
                  hints_.key_prefix));
}

void TableReader::find_decimal_mark() {
  std::set<char> marks;
  for (const Cells& row : first_rows_) {
    for (std::size_t column = 0; column < std::min(row.size(), columns()); ++column) {
      const Numeral numeral = read_numeral(row[column]).value_or(Numeral());
      if (holds_numbers(column) && numeral.decimal_mark != '\0' && !numeral.could_be_grouped)
        marks.insert(numeral.decimal_mark);
    }
  }
  if (hints_.decimal_mark != TableHints::DecimalMark::automatic)
    marks = {hints_.decimal_mark == TableHints::DecimalMark::point ? '.' : ','};
  NumberStyle& style = reader_.number_style();
  if (marks.size() == 1) style.set_decimal_mark(*marks.begin());
  if (marks == std::set{','}) dialect_ += "; decimal commas";
  // Semicolons are what spreadsheets write where a point groups thousands.
  if (separator_ == ';') style.doubt_points();
  style.set_remedy_for_doubt("say which with " + hints_.key_prefix + "decimal_mark=point or comma");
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

/// Row numbers are whole and all differ. They count up, or else stand beside fractions or below a
/// line that is a cell short.
void TableReader::doubt_first_column(std::string_view remedy) const {
  constexpr std::size_t fewest_rows = 8;
  const Cells cells = column_of(first_rows_, first_column_);
  const auto are_whole = [](const Cells& each) {
    return std::all_of(each.begin(), each.end(), [](std::string_view cell) {
      return !cell.empty() && std::all_of(cell.begin(), cell.end(), is_digit);
    });
  };
  if (first_column_ + 1 >= columns() || cells.size() < (follows_short_line_ ? 2 : fewest_rows) ||
      !are_whole(cells) || std::set(cells.begin(), cells.end()).size() < cells.size())
    return;
  const bool stands_out = headings_[first_column_].empty() && holds_numbers(first_column_ + 1) &&
                          !are_whole(column_of(first_rows_, first_column_ + 1)) &&
                          !hints_.is_ragged;
  if (!count_up(cells, 0) && !count_up(cells, 1) && !follows_short_line_ && !stands_out) return;
  warn(Location::named(reader_.name()),
       fmt::format("column {} may only number the rows, but is read as data; {}", first_column_ + 1,
                   remedy));
}

bool TableReader::next() {
  if (std::exchange(is_at_first_row_, false)) return true;
  while (reader_.next()) {
    split_cells(reader_.plain_line(), separator_, cells_);
    if (cells_.empty() || (!is_digit(reader_.line().front()) && is_comment())) continue;
    for (const std::size_t column : empty_columns_) {
      if (column < cells_.size() && !cells_[column].empty())
        throw InputError(reader_.location(), "this row starts in an earlier column than the first");
    }
    ++rows_after_first_;
    return true;
  }
  doubt_line_of_counts();
  return false;
}

/// Many programs write the size of a table above it.
void TableReader::doubt_line_of_counts() const {
  constexpr std::uint64_t fewest_rows = 8;
  const Cells& first = first_rows_.front();
  if (hints_.header != TableHints::Header::automatic || !header_lines_.empty() ||
      first.size() > 2 || rows_after_first_ < fewest_rows ||
      count_up(first, parse_count(first[0]).value_or(0)) ||
      std::count(first.begin(), first.end(), std::to_string(rows_after_first_)) == 0)
    return;
  warn(Location::named(reader_.name()),
       fmt::format(
           "line {0} has the number of the rows below it, but is read as one of them; if it only "
           "counts them, set {1}skip_lines={0}",
           first_line_, hints_.key_prefix));
}

void TableReader::fail_in_row(const InputError& error) const {
  if (reader_.line_number() != first_line_) throw error;
  const std::string remedy = fmt::format(
      "line {0} was taken for the first row; if it is a header or a title, set {1}header=true or "
      "{1}skip_lines={0}",
      first_line_, hints_.key_prefix);
  throw InputError({error, InputError(Location::named(reader_.name()), remedy)});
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
