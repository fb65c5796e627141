#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "platform/api/load.hpp"
#include "platform/core/text_reader.hpp"

namespace nearside {

/// Picoseconds since a trace's own epoch, which may lie centuries back.
using TraceTime = __int128_t;

/// How the lines of one trace are split.
struct TraceDialect {
  char separator = ' ';    ///< A blank stands for any run of blanks.
  bool has_cells = false;  ///< A field may then be empty, or have blanks in it.

  /// Drops quotes, and empty cells at the end.
  void split(std::string_view line, std::vector<std::string_view>& fields) const;
};

/// The fields of a reader's current line. Each way of reading one throws an InputError that points
/// at it.
class TraceLine {
 public:
  TraceLine(TextReader& reader, Bytes sector_size) : reader_(reader), sector_size_(sector_size) {}

  void split(std::string_view line, TraceDialect dialect) { dialect.split(line, fields_); }
  [[nodiscard]] const std::vector<std::string_view>& fields() const { return fields_; }
  [[nodiscard]] std::size_t size() const { return fields_.size(); }
  /// Empty past the last.
  std::string_view operator[](std::size_t field) const {
    return field < size() ? fields_[field] : std::string_view();
  }

  [[nodiscard]] std::uint64_t count(std::size_t field, const char* what) const;

  [[nodiscard]] Bytes sectors(std::size_t field, const char* what) const;
  [[nodiscard]] TraceTime time(std::size_t field, Duration unit) const;
  /// R, W, Read or Write, in either letter case.
  [[nodiscard]] Access direction(std::size_t field) const;
  /// 0 or 1.
  [[nodiscard]] Access direction(std::size_t field, unsigned code_of_a_read) const;

  /// "expected `what`, not ...".
  [[noreturn]] void fail(std::size_t field, const std::string& what) const;

 private:
  TextReader& reader_;
  Bytes sector_size_;
  std::vector<std::string_view> fields_;
};

}  // namespace nearside
