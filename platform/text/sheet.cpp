#include "platform/text/sheet.hpp"

#include <algorithm>

#include "platform/text/csv.hpp"
#include "platform/text/numbers.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

bool separates_cells(char c) {
  return c == ',' || c == ';' || c == '\t' || c == '|';
}

bool is_one_quoted_cell(std::string_view line) {
  return starts_with(line, "\"") && closing_quote(line) == line.size() - 1;
}

/// Unlike "1,5" or "$1,000", which are in quotes for their comma.
bool is_row_in_quotes(std::string_view line) {
  if (!is_one_quoted_cell(line)) return false;
  const std::string_view row = line.substr(1, line.size() - 2);
  std::vector<std::string_view> words;
  split_words(row, separator_of(row), words);
  return !read_numeral(row) && count_numerals(words) >= 2 &&
         (read_numeral(words.front()) || is_letter(words.front().front()));
}

std::size_t end_of_cell(std::string_view line, std::size_t from, char separator) {
  if (separator == ' ') {
    while (from < line.size() && !is_blank(line[from])) ++from;
  } else {
    while (from < line.size() && line[from] != separator) ++from;
  }
  return from;
}

}  // namespace

std::size_t closing_quote(std::string_view text) {
  std::size_t quote = text.find('"', 1);
  while (quote != nowhere && text.substr(quote, 2) == "\"\"") quote = text.find('"', quote + 2);
  return quote;
}

void remove_padding(std::string& line) {
  if (line.empty()) return;
  if (const char padding = line.back(); padding == ',' || padding == ';') {
    const std::size_t kept = line.find_last_not_of(padding) + 1;
    // One after another separator is a cell, such as the class of a punctuation mark.
    const bool is_a_cell = kept > 0 && kept + 1 == line.size() && line[kept - 1] != '|' &&
                           separates_cells(line[kept - 1]);
    if (!is_a_cell) line.resize(kept);
  }
  if (line.size() <= 5 && starts_with(line, "sep=")) line.clear();
}

std::size_t unclosed_cell(std::string_view line) {
  if (line.empty() || line[0] == '#' || line[0] == '%') return nowhere;
  for (std::size_t quote = line.find('"'); quote != nowhere; quote = line.find('"', quote + 1)) {
    if (quote > 0 && !separates_cells(line[quote - 1])) continue;
    const std::size_t length = closing_quote(line.substr(quote));
    if (length == nowhere) return quote;
    quote += length;
  }
  return nowhere;
}

bool closes_a_cell(std::string_view text) {
  const std::size_t quote = closing_quote(text);
  return quote != nowhere && (quote + 1 == text.size() || separates_cells(text[quote + 1]));
}

bool are_rows_in_quotes(const std::vector<std::string>& lines) {
  const auto is_a_row = [](const std::string& line) {
    return std::any_of(line.begin(), line.end(), is_digit) && line[0] != '#' && line[0] != '%';
  };
  // One such line may be a title.
  const auto in_quotes = std::count_if(lines.begin(), lines.end(), is_row_in_quotes);
  return in_quotes >= 2 && 2 * in_quotes >= std::count_if(lines.begin(), lines.end(), is_a_row);
}

void take_out_of_quotes(std::string& line) {
  if (is_one_quoted_cell(line))
    line = with_quotes_undoubled(std::string_view(line).substr(1, line.size() - 2));
}

void split_cells(std::string_view line, char separator, std::vector<std::string_view>& cells) {
  cells.clear();
  while (!line.empty()) {
    if (is_blank(line[0]) && (separator == ' ' || line[0] != separator)) {
      line.remove_prefix(1);
      continue;
    }
    const std::size_t quote = line[0] == '"' ? closing_quote(line) : nowhere;
    const std::size_t end = end_of_cell(line, quote == nowhere ? 0 : quote, separator);
    std::string_view cell = line.substr(0, end);
    while (!cell.empty() && is_blank(cell.back())) cell.remove_suffix(1);
    if (quote != nowhere && cell.size() == quote + 1) cell = trim(cell.substr(1, quote - 1));
    cells.emplace_back(cell.data(), cell.size());
    line.remove_prefix(std::min(end + 1, line.size()));
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
}

bool starts_with_spreadsheet_error(std::string_view text) {
  if (!starts_with(text, "#")) return false;
  const std::string_view cell = text.substr(0, text.find_first_of(" \t,;|"));
  return cell.size() >= 3 && is_letter(cell[1]) &&
         std::none_of(cell.begin(), cell.end(), [](char c) { return c >= 'a' && c <= 'z'; }) &&
         (cell == "#NV" || cell[2] == '/' || cell.back() == '!' || cell.back() == '?');
}

char separator_of(std::string_view line) {
  line = trim(line);
  // Beside either of these, a comma is part of a number.
  if (line.find(';') != nowhere) return ';';
  if (line.find('\t') != nowhere && line.find(",\t") == nowhere && line.find('|') == nowhere)
    return ' ';
  bool is_quoted = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line[at] == '"') is_quoted = !is_quoted;
    if (is_quoted || (!is_blank(line[at]) && !separates_cells(line[at]))) continue;
    const char next = trim(line.substr(at)).front();
    return separates_cells(next) ? next : ' ';
  }
  return ' ';
}

void split_words(std::string_view line, char separator, std::vector<std::string_view>& words) {
  if (separator == ' ' && line.find('"') == nowhere) {
    split_fields(line, words);
    return;
  }
  words.clear();
  bool is_quoted = false;
  std::size_t begin = 0;
  for (std::size_t at = 0; at <= line.size(); ++at) {
    const char c = at < line.size() ? line[at] : ' ';
    if (c == '"') is_quoted = !is_quoted;
    if (c != '"' && !is_blank(c) && (c != separator || is_quoted)) continue;
    if (at > begin) words.push_back(line.substr(begin, at - begin));
    begin = at + 1;
  }
}

std::size_t count_numerals(const std::vector<std::string_view>& words) {
  return static_cast<std::size_t>(std::count_if(
      words.begin(), words.end(), [](std::string_view word) { return read_numeral(word); }));
}

}  // namespace nearside
