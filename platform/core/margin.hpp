#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// What pandas, R and spreadsheets put to the left of the data.
namespace nearside {

/// Whether they are 0, 1, 2 and so on, as pandas heads the columns that have no names.
bool are_column_numbers(const std::vector<std::string_view>& cells);

/// Whether it is what pandas or R call a column of row names that they have read back in.
bool is_heading_of_row_names(std::string_view heading);

/// Whether that line is a header with no cell for the row names below it. R leaves it out, and
/// between blanks that of pandas does not show.
bool omits_row_names(const std::vector<std::string>& lines, std::size_t header, char separator);

/// Columns that hold no data, to the left of a format whose fields are read by their place.
class Margin {
 public:
  enum class Kind : std::uint8_t { empty_cells, empty_cells_or_row_names };

  /// None if the first `lines` of a file show none.
  static std::optional<Margin> find(const std::vector<std::string>& lines, Kind kind);

  /// For each line in turn, from the first of those. Blanks take its place, so that errors still
  /// point to the file's columns.
  void blank_out(std::string& line);

 private:
  char separator_ = ',';
  std::size_t cells_ = 0;
  std::optional<std::size_t>
      header_;  ///< The line above the row names. None if the cells are empty.
  std::size_t lines_seen_ = 0;
};

}  // namespace nearside
