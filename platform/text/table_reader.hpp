#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "platform/core/parameters.hpp"
#include "platform/text/text_reader.hpp"

namespace nearside {

using Cells = std::vector<std::string_view>;

/// Whether it is one of the usual headings of a column of classes.
bool is_heading_of_classes(std::string_view heading);

/// What a user and a format say of a table, where the file does not.
struct TableHints {
  enum class Separator : std::uint8_t { automatic, tab, semicolon, bar, comma, blanks, none };
  enum class DecimalMark : std::uint8_t { automatic, point, comma };
  enum class Header : std::uint8_t { automatic, yes, no };

  Separator separator = Separator::automatic;
  DecimalMark decimal_mark = DecimalMark::automatic;
  Header header = Header::automatic;
  std::uint64_t skip_lines = 0;
  std::string key_prefix = "workload.";

  const char* unit_letters = "";  ///< What may follow a number in its cell.
  bool is_ragged = false;         ///< Its rows are lists of any length.

  void declare(Parameters& keys);
};

/// Reads every format of rows that are mostly numbers, by the rules in docs/reference/inputs.md.
class TableReader {
 public:
  /// Reads up to the first row. Throws InputError if there is none, or the start has two readings.
  explicit TableReader(TextReader& reader, TableHints hints = {});
  TableReader(const TableReader&) = delete;
  TableReader& operator=(const TableReader&) = delete;
  ~TableReader() = default;

  [[nodiscard]] char separator() const { return separator_; }
  /// Of most rows.
  [[nodiscard]] std::size_t columns() const { return holds_numbers_.size(); }
  /// The first that holds data. Those before it are empty, or row names.
  [[nodiscard]] std::size_t first_column() const { return first_column_; }
  [[nodiscard]] bool holds_numbers(std::size_t column) const { return holds_numbers_.at(column); }
  /// What the lines above the data call a column, from the top down. They may include units.
  [[nodiscard]] const std::vector<std::string>& headings(std::size_t column) const {
    return headings_.at(column);
  }
  /// The first with that heading, in any case.
  [[nodiscard]] std::optional<std::size_t> find_column(std::string_view heading) const;
  /// By its heading or its number from 1. Throws an InputError that names the `key` which asks.
  [[nodiscard]] std::size_t column_for(std::string_view name, std::string_view key) const;
  /// Up to 200, whatever has been read since.
  [[nodiscard]] const std::vector<Cells>& first_rows() const { return first_rows_; }

  /// Warns, with the `remedy`, if the first column could be row numbers that no heading shows.
  void doubt_first_column(std::string_view remedy) const;
  /// Has the result say what was taken of the table, such as "columns 1 and 2".
  void note_use(const std::string& use) const { reader_.note_dialect(dialect_ + "; " + use); }

  /// Moves to the next row of data. False at the end of the file.
  bool next();
  /// Throws an error about the current row. Of the first, it adds how to have that line passed
  /// over.
  [[noreturn]] void fail_in_row(const InputError& error) const;
  /// Calls `take` for each row, and passes its errors through `fail_in_row`.
  template <class Take>
  void for_each_row(Take take) {
    try {
      while (next()) take();
    } catch (const InputError& error) {
      fail_in_row(error);
    }
  }
  /// Of the current row, without quotes, outer blanks and empty cells at the end. They are views
  /// into the reader's line, so a doubled quote inside one is still doubled.
  [[nodiscard]] const Cells& cells() const { return cells_; }
  /// A cell's text, with doubled quotes undone.
  [[nodiscard]] std::string text(std::size_t column) const;
  /// Throws InputError unless the current row has as many cells as there are columns.
  void check_not_ragged() const;

 private:
  void take_sample();
  [[nodiscard]] double score_of(char separator);
  void choose_separator();
  void find_columns();
  void read_preamble();
  [[nodiscard]] bool is_comment() const;
  [[nodiscard]] bool could_be_data() const;
  [[nodiscard]] bool is_header();
  [[nodiscard]] bool omits_row_names();
  void add_headings();
  void study_first_rows();
  void check_first_row() const;
  void doubt_line_of_counts() const;
  void find_decimal_mark();
  [[nodiscard]] bool is_number(std::string_view cell) const;

  TextReader& reader_;
  TableHints hints_;
  char separator_ = ' ';
  std::vector<bool> holds_numbers_;
  std::vector<std::vector<std::string>> headings_;
  std::map<std::string, std::size_t> column_of_;  ///< The first with each heading, in lower case.
  std::vector<std::string> header_lines_;         ///< Their numbers.
  bool follows_short_line_ = false;
  std::size_t first_column_ = 0;
  std::vector<std::size_t> empty_columns_;  ///< Of those before the first.
  std::string dialect_;
  std::vector<std::string> sample_;
  std::vector<Cells> first_rows_;
  std::size_t first_line_ = 0;
  std::uint64_t rows_after_first_ = 0;
  bool is_at_first_row_ = true;
  Cells cells_;
};

}  // namespace nearside
