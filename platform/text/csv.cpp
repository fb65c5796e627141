#include "platform/text/csv.hpp"

namespace nearside {
namespace {

// Some spreadsheets skip leading blanks before they look for a formula.
bool looks_like_formula(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  return first != std::string::npos && text.find_first_of("=+-@", first) == first;
}

}  // namespace

std::string csv_cell(std::string text) {
  if (looks_like_formula(text)) text.insert(0, "'");
  // Semicolons and tabs too, because a spreadsheet may be set to split at those.
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string text_of_csv_cell(std::string_view cell) {
  if (!cell.empty() && cell.front() == '\'' && looks_like_formula(cell.substr(1)))
    cell.remove_prefix(1);
  return with_quotes_undoubled(cell);
}

std::string with_quotes_undoubled(std::string_view cell) {
  std::string text;
  for (std::size_t at = 0; at < cell.size(); at += cell.substr(at, 2) == "\"\"" ? 2 : 1)
    text += cell[at];
  return text;
}

std::string csv_row(const std::vector<std::string>& cells) {
  std::string row;
  for (const std::string& cell : cells) {
    if (&cell != cells.data()) row += ',';
    row += csv_cell(cell);
  }
  return row + '\n';
}

}  // namespace nearside
