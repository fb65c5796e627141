#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "platform/text/encoding.hpp"
#include "platform/text/input_file.hpp"

namespace nearside {

struct TextLine {
  std::string text;  ///< In UTF-8, without its line end.
  std::size_t number = 0;
  bool lacks_end = false;
  bool is_plain = true;  ///< It is ASCII, without escapes.
};

/// The lower half of a TextReader: it decodes a file, cuts it into lines and keeps their limits.
class LineSource {
 public:
  explicit LineSource(InputFile file) : file_(std::move(file)) {}

  [[nodiscard]] const std::string& name() const { return file_.name(); }

  /// See TextReader::limit_size.
  void limit_size(std::size_t mebibytes, std::string_view kind_of_file);

  /// At the end of the file it is false, and leaves the `line` as it is for errors to show.
  bool read(TextLine& line);

 private:
  bool read_block();
  /// Appends the block up to a line end, and says whether there was one.
  bool append_part(TextLine& line);
  void check_limits(const TextLine& line);

  InputFile file_;
  std::optional<Decoder> decoder_;  ///< From the first block on.
  bool has_size_limit_ = false;
  std::string block_;
  std::size_t position_ = 0;
  bool after_carriage_return_ = false;
  std::size_t lines_read_ = 0;
  std::size_t lines_since_digit_ = 0;
  std::size_t bytes_since_digit_ = 0;
};

}  // namespace nearside
