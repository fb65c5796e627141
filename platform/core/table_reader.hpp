#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "platform/core/text_reader.hpp"

namespace nearside {

/// Whether it is one of the usual headings of a column of classes.
bool is_heading_of_classes(std::string_view heading);

/// What a user has said of a table, where it cannot be told from the file.
struct TableHints {
  /// The first row with a cell for each column is one, even if of numbers.
  bool has_header = false;
  char decimal_mark = '\0';
  /// What may follow a number in its cell.
  const char* unit_letters = "";
};

/// Reads a table that is mostly numbers, however it was saved: with commas, semicolons, tabs, bars
/// or blanks between cells; with quotes; with titles, a header, comments and blank rows.
///
/// The first lines decide. The separator is the one under which they agree best on a pattern of
/// numbers and text, and whatever comes before the first row of data is a title or the header.
class TableReader {
 public:
  /// Throws InputError if no line holds numbers.
  explicit TableReader(TextReader& reader, TableHints hints = {});

  /// Of most rows.
  [[nodiscard]] std::size_t columns() const { return pattern_.size(); }
  [[nodiscard]] bool holds_numbers(std::size_t column) const;
  /// What the lines above the data call a column, from the top down. They may include a title or
  /// units.
  [[nodiscard]] const std::vector<std::string>& headings(std::size_t column) const {
    return headings_.at(column);
  }
  /// The first with that heading, in any case.
  [[nodiscard]] std::optional<std::size_t> find_column(std::string_view heading) const;
  /// By its heading or its number from 1. Throws an InputError that names the `key` which asks.
  [[nodiscard]] std::size_t column_for(std::string_view name, std::string_view key) const;
  /// Whether its heading shows it to be the row names that pandas and R write.
  [[nodiscard]] bool holds_row_names(std::size_t column) const;
  /// Whether it could be row numbers that no heading shows: several rows count up in it, or it is
  /// the first, rises, and the line above is a cell short.
  [[nodiscard]] bool may_number_rows(std::size_t column) const {
    return may_number_rows_.at(column);
  }

  /// Moves to the next row of data. False at the end of the file.
  bool next();
  /// Of the current row, without quotes, outer blanks and empty cells at the end. They are views
  /// into the reader's line, so a doubled quote inside one is still doubled.
  [[nodiscard]] const std::vector<std::string_view>& cells() const { return cells_; }
  /// A cell's text, with doubled quotes undone.
  [[nodiscard]] std::string text(std::size_t column) const;
  /// Throws InputError unless the current row has as many cells as there are columns.
  void check_not_ragged() const;

 private:
  void choose_separator(const std::vector<std::string>& lines);
  void find_header(const std::vector<std::string>& lines);
  void find_decimal_mark(const std::vector<std::string>& lines);
  void find_row_numbers(const std::vector<std::string>& lines);
  bool rises_below_a_short_line(const std::vector<std::string>& lines);
  [[nodiscard]] bool is_comment(std::string_view line) const;
  [[nodiscard]] bool looks_like_data() const;
  [[nodiscard]] bool is_header(const std::vector<std::string>& lines, std::size_t line) const;
  void add_headings();

  TextReader& reader_;
  TableHints hints_;
  char separator_ = ',';
  std::string pattern_;  ///< A letter for what each column holds.
  std::vector<std::vector<std::string>> headings_;
  std::map<std::string, std::size_t> column_of_;  ///< The first with each heading, in lower case.
  std::vector<bool> may_number_rows_;             ///< By column.
  std::size_t unheaded_columns_ = 0;              ///< At the left, one for each level of an index.
  std::size_t lines_to_skip_ = 0;
  std::vector<std::string_view> cells_;
};

}  // namespace nearside
