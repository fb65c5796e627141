#include "apps/datasets/fimi.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <unordered_map>

#include "platform/core/numbers.hpp"
#include "platform/core/sheet.hpp"
#include "platform/core/text.hpp"

namespace nearside {
namespace {

/// SPMF's metadata starts with @.
bool is_fimi_comment(std::string_view line) {
  if (starts_with(line, "%") || starts_with(line, "@") || starts_with(line, "//")) return true;
  return starts_with(line, "#") && !starts_with_spreadsheet_error(line);
}

/// A semicolon, a bar or a tab, if the first transactions have one between their items, or else 0.
/// A comma or a no-break space can then group thousands.
char separator_of_cells(const std::vector<std::string>& lines) {
  for (const std::string& saved : lines) {
    const std::string_view line = trim(saved);
    const std::size_t found = line.find_first_of(";|\t");
    if (found == std::string_view::npos || (!is_digit(line[0]) && line[0] != '"') ||
        std::any_of(line.begin(), line.end(), is_letter))
      continue;
    if (line[found - 1] != ',') return line[found];
  }
  return '\0';
}

/// A line has one kind of separator, so that "1,234 5" is refused and not read as three items.
void split_items(std::string_view line, char separator, std::vector<std::string_view>& fields) {
  if (separator == ' ') {
    split_words(line, separator, fields);
    return;
  }
  split_cells(line, separator, fields);
  fields.erase(std::remove(fields.begin(), fields.end(), ""), fields.end());
}

bool starts_with_empty_cell(std::string_view line) {
  return starts_with(line, ",") || starts_with(line, ";") || starts_with(line, "\"\"");
}

/// As pandas and R write one above their row numbers, where no separator shows its empty cell.
bool starts_with_header_of_columns(const std::vector<std::string>& lines) {
  if (lines.size() < 2) return false;
  std::vector<std::string_view> cells;
  split_cells(trim(lines[0]), '\t', cells);
  if (starts_with(lines[0], "\t") && !starts_with(lines[1], "\t") && cells.size() > 1 &&
      (are_column_numbers(cells) || count_numerals(cells) == 0))
    return true;
  const std::string_view separators = " \t,;";
  return std::any_of(separators.begin(), separators.end(),
                     [&lines](char separator) { return omits_row_names(lines, 0, separator); });
}

/// Tells a table with a column of 0 or 1 for each item, which would pass for lists of the items 0
/// and 1. Its first line may number the columns, and its first column the rows.
class OneHotSigns {
 public:
  void add_line(const std::vector<std::uint64_t>& ids, const TextReader& reader) {
    const bool is_flags = std::all_of(ids.begin() + (ids.size() > 2 ? 1 : 0), ids.end(),
                                      [](std::uint64_t id) { return id <= 1; });
    if (++lines_ > 1) could_be_ = could_be_ && is_flags && (lines_ == 2 || ids.size() == width_);
    width_ = ids.size();
    if (could_be_ && is_flags && !repeat_ &&
        std::max(std::count(ids.begin(), ids.end(), 0), std::count(ids.begin(), ids.end(), 1)) > 1)
      repeat_ = reader.location();
  }

  void check() const {
    if (!could_be_ || !repeat_ || lines_ < 2) return;
    throw InputError(*repeat_,
                     "this is a one-hot table, with a column of 0 or 1 for each item; a line must "
                     "list the numbers of its items instead, such as 2 5 for 0,1,0,0,1");
  }

 private:
  std::uint64_t lines_ = 0;
  std::size_t width_ = 0;
  bool could_be_ = true;
  std::optional<Location> repeat_;  ///< The first line that makes no sense as a list.
};

class FimiReader {
 public:
  explicit FimiReader(TextReader& reader) : reader_(reader) {}

  Transactions read() && {
    reader_.expect_rows();
    const std::vector<std::string> first_lines = reader_.look_ahead(lines_that_decide);
    cell_separator_ = separator_of_cells(first_lines);
    if (starts_with_header_of_columns(first_lines)) {
      reader_.next();
      has_row_numbers_ = true;
    }
    while (reader_.next()) {
      const char separator = separator_of_line();
      const std::string_view line = trim(reader_.plain_line());
      if (is_fimi_comment(line)) continue;
      split_items(line, separator, fields_);
      // R and pandas fill up the shorter rows.
      while (fields_.size() > 1 && (fields_.back() == "NA" || fields_.back() == "NaN"))
        fields_.pop_back();
      if (fields_.empty()) continue;
      if (data_.count() == 0 && !has_row_numbers_ && is_numbered_header(line)) {
        has_row_numbers_ = true;
        continue;
      }
      if (has_row_numbers_ || (has_ids_ && !starts_with_empty_cell(line))) drop_row_number(line);
      if (fields_.empty()) continue;
      if (data_.count() > 0 || !looks_like_a_title()) {
        add_transaction();
      } else {
        note_title(line);
      }
    }
    one_hot_.check();
    check_titles();
    doubt_first_items();
    number_items_in_order();
    return std::move(data_);
  }

 private:
  static constexpr std::size_t lines_that_decide = 200;

  /// Of the line as it was saved.
  [[nodiscard]] char separator_of_line() const {
    const std::string_view line = reader_.line();
    const auto has = [line](std::string_view part) {
      return line.find(part) != std::string_view::npos;
    };
    if (has(";")) return ';';
    if (has("|")) return '|';
    if (cell_separator_ == '\0') return has(",") ? ',' : ' ';
    return has("\u00a0") || has("\u202f") ? cell_separator_ : ' ';
  }

  /// R and pandas give their column of row numbers no heading.
  void note_title(std::string_view line) {
    if (++title_lines_ == 1) title_ = reader_.location();
    const std::string first = to_lower(fields_.front());
    has_ids_ |=
        fields_.size() > 1 && (starts_with_empty_cell(line) || first == "id" || first == "tid" ||
                               first == "index" || starts_with(line, "Unnamed: 0"));
  }

  /// A line that is mostly numbers is not one, so that it is refused if it is faulty.
  [[nodiscard]] bool looks_like_a_title() const {
    const std::size_t numbers = count_numerals(fields_);
    if (!read_numeral(fields_.front())) return 2 * numbers <= fields_.size();
    // As in "2024 baskets", but not "1 2x".
    return numbers == 1 && fields_.size() > 1 && fields_[1].size() > 1 && is_letter(fields_[1][0]);
  }

  /// pandas writes ",0,1,2" above its columns, and then a number before each row.
  [[nodiscard]] bool is_numbered_header(std::string_view line) const {
    for (std::size_t column = 0; column < fields_.size(); ++column) {
      if (parse_count(fields_[column]) != column) return false;
    }
    return starts_with_empty_cell(line);
  }

  void drop_row_number(std::string_view line) {
    if (starts_with_empty_cell(line)) {
      throw InputError(reader_.location(),
                       "the first line can be the numbers of the columns or a transaction; remove "
                       "it, or the empty first column");
    }
    fields_.erase(fields_.begin());
    has_dropped_ids_ = true;
  }

  void add_transaction() {
    line_ids_.clear();
    for (const std::string_view field : fields_)
      line_ids_.push_back(reader_.count(field, "an item"));
    one_hot_.add_line(line_ids_, reader_);
    const std::uint64_t first_id = line_ids_.front();
    const bool counts_up = data_.count() == 0 ? first_id <= 1 : first_id == next_row_number_;
    next_row_number_ = counts_up ? std::optional(first_id + 1) : std::nullopt;
    for (const std::uint64_t id : line_ids_) {
      const auto [entry, is_new] = item_of_.try_emplace(id, static_cast<Item>(item_of_.size()));
      if (is_new) data_.ids.push_back(id);
      data_.items.push_back(entry->second);
    }
    const auto first = data_.items.begin() + static_cast<std::ptrdiff_t>(data_.start.back());
    std::sort(first, data_.items.end());
    data_.items.erase(std::unique(first, data_.items.end()), data_.items.end());
    data_.start.push_back(data_.items.size());
    if (data_.items.size() > Transactions::most_items_in_all) {
      throw InputError(reader_.location(),
                       fmt::format("transactions may have at most {} items in all",
                                   Transactions::most_items_in_all));
    }
  }

  void check_titles() const {
    if (title_ && data_.count() == 0) {
      throw InputError(*title_,
                       "no line lists items; items must be whole numbers from 0 up, and "
                       "names cannot stand for them");
    }
    if (data_.count() == 0)
      throw InputError(Location::named(reader_.name()), "the file has no transactions");
    if (title_) {
      warn(*title_, fmt::format("skipped {} of text before the first transaction{}",
                                counted(title_lines_, "line"),
                                has_dropped_ids_ ? ", and the first column, which holds ids" : ""));
    }
  }

  void doubt_first_items() const {
    const std::uint64_t fewest_rows = title_ ? 3 : 8;
    if (!next_row_number_ || has_dropped_ids_ || data_.count() < fewest_rows ||
        data_.items.size() == data_.count())
      return;
    warn(Location::named(reader_.name()),
         "column 1 may only number the rows, but is read as items; if it holds none, head it tid");
  }

  void number_items_in_order() {
    std::sort(data_.ids.begin(), data_.ids.end());
    std::vector<Item> place(data_.ids.size());
    for (Item item = 0; item < place.size(); ++item) place[item_of_.at(data_.ids[item])] = item;
    for (Item& item : data_.items) item = place[item];
    for (std::uint64_t i = 0; i < data_.count(); ++i)
      std::sort(data_.items.data() + data_.start[i], data_.items.data() + data_.start[i + 1]);
  }

  TextReader& reader_;
  std::vector<std::string_view> fields_;
  std::unordered_map<std::uint64_t, Item> item_of_;  ///< In order of first mention.
  std::vector<std::uint64_t> line_ids_;
  OneHotSigns one_hot_;
  std::optional<Location> title_;
  std::uint64_t title_lines_ = 0;
  char cell_separator_ = '\0';
  bool has_row_numbers_ = false;
  bool has_ids_ = false;  ///< A header has shown that the first column is no item.
  bool has_dropped_ids_ = false;
  /// What the next line starts with, as long as the first items count up.
  std::optional<std::uint64_t> next_row_number_;
  Transactions data_;
};

}  // namespace

Transactions read_fimi(TextReader& reader) {
  return FimiReader(reader).read();
}

}  // namespace nearside
