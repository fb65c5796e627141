#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "platform/core/error.hpp"
#include "platform/text/line_source.hpp"
#include "platform/text/number_style.hpp"

namespace nearside {

/// The one way that text enters Nearside: a line at a time, in UTF-8, whether the file is gzipped,
/// has a byte-order mark, is in UTF-16, or ends its lines with LF, CRLF or CR.
/// Every failure is an InputError that names the file and the line.
class TextReader {
 public:
  explicit TextReader(const std::string& path) : source_(InputFile(path)) {}
  /// Reads `text` as if it were a file called `name`.
  TextReader(std::string name, std::string text)
      : source_(InputFile(std::move(name), std::move(text))) {}
  explicit TextReader(InputFile file) : source_(std::move(file)) {}

  /// For a format that is kept in memory, before its first line: refuses a larger file, which it
  /// calls a `kind_of_file`. No other limit then applies.
  void limit_size(std::size_t mebibytes, std::string_view kind_of_file) {
    source_.limit_size(mebibytes, kind_of_file);
  }
  /// All of such a file, with a line feed after each line.
  std::string whole(std::size_t mebibytes, std::string_view kind_of_file);

  /// For a format of rows, which may have been through a spreadsheet. From here on, lines come
  /// without padding and without quotes around a whole row, and a line break in a cell is a blank.
  void expect_rows();
  /// Counts the current line as a title, which is not read. Throws if there are more than a few.
  void skip_title(std::string_view remedy = "remove them");
  /// Has the result say how the file was read, and which lines were skipped as titles.
  void note_dialect(const std::string& dialect = "") const;

  /// Moves to the next line. False at the end of the file.
  bool next();

  /// The next lines, up to `count` of them or a few MiB, without moving on.
  std::vector<std::string> look_ahead(std::size_t count);

  /// The current line without its line end, valid until `next`.
  [[nodiscard]] std::string_view line() const { return line_.text; }
  /// The same, after `plain_punctuation`.
  std::string_view plain_line();

  /// Whether the file ends within the current line, as one that was cut short does.
  [[nodiscard]] bool lacks_line_end() const { return line_.lacks_end; }

  [[nodiscard]] std::size_t line_number() const { return line_.number; }
  [[nodiscard]] const std::string& name() const { return source_.name(); }
  /// The current line, or the `part` of it (a view into it).
  [[nodiscard]] Location location(std::string_view part = {}) const;

  /// Reads a `field` of the current line as a whole number; `what` names it in an error.
  std::uint64_t count(std::string_view field, std::string_view what) {
    return number_style_.count(*this, field, what);
  }
  /// Reads a `field` of the current line as a finite number.
  double real(std::string_view field) { return number_style_.real(*this, field); }
  NumberStyle& number_style() { return number_style_; }

 private:
  bool read_line(TextLine& line);
  bool read_row(TextLine& line);
  bool join_rest_of_cell(TextLine& line, std::size_t quote);

  LineSource source_;
  std::deque<TextLine> given_back_;  ///< As the source gave them.
  std::deque<TextLine> ahead_;       ///< As `next` will give them.
  TextLine line_;
  bool has_rows_ = false;
  bool has_rows_in_quotes_ = false;
  std::vector<Location> titles_;
  NumberStyle number_style_;
};

}  // namespace nearside
