#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "platform/core/error.hpp"

namespace nearside {

class TextReader;

/// Throws if a `field` that must be exact has lost its last digits, as 1.57781E+15 has.
void check_not_rounded(const TextReader& reader, std::string_view field, double value);

/// Reads the numbers of one file, and learns from them whether its "1,234" and "1.234" are decimals
/// or thousands. A `field` is a part of the reader's current line. Failures are InputErrors.
class NumberStyle {
 public:
  /// A whole number from 0 up; `what` names it in an error.
  std::uint64_t count(const TextReader& reader, std::string_view field, std::string_view what);
  /// A finite number; see `read_numeral`.
  double real(const TextReader& reader, std::string_view field);
  /// At the end of the file: throws if nothing has borne out the way that one was read.
  void check_readings() const;

  /// Settles it: the other mark then groups thousands.
  void set_decimal_mark(char mark) { decimal_mark_ = mark; }
  /// For a file in which a point is not to be taken for a decimal one without some sign of it.
  void doubt_points() { doubts_points_ = true; }
  /// For a format that takes every mark in some field for a decimal one, and so would misread a
  /// file with grouping.
  void refuse_grouping() { refuses_grouping_ = true; }
  /// What an error about an ambiguous number is to suggest.
  void set_remedy_for_doubt(std::string remedy) { remedy_for_doubt_ = std::move(remedy); }

 private:
  /// What the file's numbers show of a point or a comma.
  struct MarkUse {
    bool is_decimal = false;
    std::optional<Location> first_as_decimal;  ///< A "1,234" that was read as a real.
    std::optional<Location> first_as_group;    ///< A "1,000" that was read as a count.
  };

  MarkUse& use_of(char mark) { return mark == '.' ? point_ : comma_; }
  std::uint64_t count_as_written(const TextReader& reader, std::string_view field,
                                 std::string_view what);
  std::optional<std::uint64_t> count_with_marks(const TextReader& reader, std::string_view field);
  [[nodiscard]] bool may_group(char mark, std::string_view field, std::string_view line) const;
  [[noreturn]] void refuse_doubtful(const Location& number) const;

  MarkUse point_, comma_;
  char decimal_mark_ = '\0';
  bool doubts_points_ = false;
  bool refuses_grouping_ = false;
  std::string remedy_for_doubt_ = "write it as one of those";
};

}  // namespace nearside
