#pragma once

#include <string>
#include <vector>

namespace nearside {

/// One row of RFC 4180 CSV, ended by a line feed. A cell that a spreadsheet would take for a
/// formula gets an apostrophe in front, so that it stays text.
std::string csv_row(const std::vector<std::string>& cells);

}  // namespace nearside
