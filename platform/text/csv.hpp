#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace nearside {

/// Text as a cell of RFC 4180 CSV. What a spreadsheet would take for a formula gets an apostrophe
/// in front, so that it stays text. That is not for numbers, which may be negative.
std::string csv_cell(std::string text);
/// The reverse, for what lies inside a cell's quotes.
std::string text_of_csv_cell(std::string_view cell);
/// The same for a file that Nearside did not write, in which an apostrophe is data.
std::string with_quotes_undoubled(std::string_view cell);

/// A row of such cells, ended by a line feed.
std::string csv_row(const std::vector<std::string>& cells);

}  // namespace nearside
