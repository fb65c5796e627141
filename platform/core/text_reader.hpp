#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "platform/core/encoding.hpp"
#include "platform/core/error.hpp"

struct gzFile_s;  // NOLINT(readability-identifier-naming): zlib's name

namespace nearside {

/// The one way that text enters Nearside: a line at a time, in UTF-8, whether the file is gzipped,
/// has a byte-order mark, is in UTF-16 or Windows-1252, or ends its lines with LF, CRLF or CR.
/// Every failure is an InputError that names the file and the line.
class TextReader {
 public:
  static constexpr std::size_t longest_line = std::size_t{1} << 20U;

  explicit TextReader(const std::string& path);
  /// Reads `text` as if it were a file called `name`.
  TextReader(std::string name, std::string text);

  /// Moves to the next line. False at the end of the file.
  bool next();

  /// The next lines, up to `count` of them, without moving on.
  std::vector<std::string> look_ahead(std::size_t count);

  /// The current line without its line end, valid until `next`.
  [[nodiscard]] std::string_view line() const { return line_.text; }
  /// The same, after `plain_punctuation`.
  std::string_view plain_line();

  /// Whether the file ends within the current line, as one that was cut short does.
  [[nodiscard]] bool lacks_line_end() const { return line_.lacks_end; }

  [[nodiscard]] const std::string& name() const { return name_; }
  /// The current line, or the `part` of it (a view into it).
  [[nodiscard]] Location location(std::string_view part = {}) const;

  /// Reads a `field` of the current line as a whole number; `what` names it in an error.
  [[nodiscard]] std::uint64_t count(std::string_view field, std::string_view what) const;

  /// Reads a `field` of the current line as a finite number; see `read_numeral`.
  double real(std::string_view field);

  /// Settles whether "1,234" and "1.234" are decimals: the other mark then groups thousands.
  void set_decimal_mark(char mark) { decimal_mark_ = mark; }
  /// For a file in which a point is not to be taken for a decimal one without some sign of it.
  void doubt_points() { doubts_points_ = true; }
  /// What an error about an ambiguous number is to suggest.
  void set_remedy_for_doubt(std::string remedy) { remedy_for_doubt_ = std::move(remedy); }

 private:
  struct Closer {
    void operator()(gzFile_s* file) const;
  };

  struct Line {
    std::string text;
    bool lacks_end = false;
  };

  /// What the file's numbers show of a point or a comma.
  struct MarkUse {
    bool is_decimal = false;
    std::optional<Location> first_ambiguous;  ///< As in "1,234".
  };

  bool read_line(Line& line);
  bool read_block();
  void detect_encoding(std::string_view first_block);
  void check_marks_were_decimal() const;

  std::string name_;
  std::unique_ptr<gzFile_s, Closer> file_;
  std::optional<Utf16Decoder> utf16_;
  bool started_ = false;
  std::string block_;
  std::size_t position_ = 0;
  bool after_carriage_return_ = false;
  std::size_t lines_read_ = 0;
  std::deque<Line> ahead_;
  Line line_;
  MarkUse point_, comma_;
  char decimal_mark_ = '\0';
  bool doubts_points_ = false;
  std::string remedy_for_doubt_ = "write it as one of those";
};

}  // namespace nearside
