#include "platform/text/text_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "platform/core/warnings.hpp"
#include "platform/text/encoding.hpp"
#include "platform/text/sheet.hpp"
#include "platform/text/text.hpp"

namespace nearside {

std::string TextReader::whole(std::size_t mebibytes, std::string_view kind_of_file) {
  limit_size(mebibytes, kind_of_file);
  std::string text;
  while (next()) text.append(line()).push_back('\n');
  return text;
}

void TextReader::expect_rows() {
  constexpr std::size_t lines_that_tell = 50;
  if (std::exchange(has_rows_, true)) return;
  given_back_.swap(ahead_);
  has_rows_in_quotes_ = are_rows_in_quotes(look_ahead(lines_that_tell));
  if (!has_rows_in_quotes_) return;
  for (TextLine& line : ahead_) take_out_of_quotes(line.text);
}

void TextReader::skip_title(std::string_view remedy) {
  constexpr std::size_t most_titles = 10;
  titles_.push_back(location());
  if (titles_.size() <= most_titles) return;
  throw InputError(titles_.front(),
                   fmt::format("this line and at least {} more are not rows of numbers. If they "
                               "are data, names cannot stand for numbers; if they are titles, {}",
                               most_titles, remedy));
}

void TextReader::note_dialect(const std::string& dialect) const {
  std::vector<std::string> lines;
  lines.reserve(titles_.size());
  for (const Location& title : titles_) lines.push_back(std::to_string(title.line));
  std::string words = dialect;
  if (!lines.empty()) {
    words += fmt::format("{}skipped {} {}", dialect.empty() ? "" : "; ",
                         lines.size() == 1 ? "the title on line" : "the titles on lines",
                         list_in_words(lines, "and"));
  }
  if (!words.empty()) note_reading(name(), words);
}

bool TextReader::next() {
  if (!ahead_.empty()) {
    line_ = std::move(ahead_.front());
    ahead_.pop_front();
    return true;
  }
  if (read_row(line_)) return true;
  number_style_.check_readings();
  return false;
}

std::vector<std::string> TextReader::look_ahead(std::size_t count) {
  std::vector<std::string> lines;
  // However long they are, there is room for a few: a header tells little without its rows.
  for (std::size_t bytes = 0; lines.size() < count && bytes < 4 * mebibyte;) {
    if (lines.size() == ahead_.size()) {
      TextLine line;
      if (!read_row(line)) break;
      ahead_.push_back(std::move(line));
    }
    bytes += std::min(lines.emplace_back(ahead_[lines.size()].text).size(), mebibyte);
  }
  return lines;
}

bool TextReader::read_line(TextLine& line) {
  if (given_back_.empty()) return source_.read(line);
  line = std::move(given_back_.front());
  given_back_.pop_front();
  return true;
}

bool TextReader::read_row(TextLine& line) {
  if (!read_line(line)) return false;
  if (!has_rows_) return true;
  std::size_t quote = unclosed_cell(line.text);
  while (quote != std::string::npos && join_rest_of_cell(line, quote))
    quote = unclosed_cell(line.text);
  remove_padding(line.text);
  if (has_rows_in_quotes_) take_out_of_quotes(line.text);
  return true;
}

/// A quote that is not closed soon is a stray one, and the lines after it stay as they are.
bool TextReader::join_rest_of_cell(TextLine& line, std::size_t quote) {
  constexpr std::size_t most_lines_in_a_row = 32;
  std::vector<TextLine> taken;
  std::string row = line.text;
  for (TextLine more; row.size() < mebibyte && read_line(more);) {
    row.append(" ").append(more.text);
    const TextLine& last = taken.emplace_back(std::exchange(more, {}));
    if (last.number - line.number >= most_lines_in_a_row) break;
    const std::string_view cell = std::string_view(row).substr(quote);
    if (closing_quote(cell) == std::string::npos) continue;
    if (!closes_a_cell(cell)) break;
    line = {std::move(row), line.number, last.lacks_end, false};
    return true;
  }
  given_back_.insert(given_back_.begin(), std::make_move_iterator(taken.begin()),
                     std::make_move_iterator(taken.end()));
  return false;
}

std::string_view TextReader::plain_line() {
  if (!line_.is_plain) plain_punctuation(line_.text);
  return line_.text;
}

Location TextReader::location(std::string_view part) const {
  Location where = Location::named(name());
  where.line = line_.number;
  where.quote(line_.text);
  if (part.data() != nullptr) {
    where.column = static_cast<std::size_t>(part.data() - line_.text.data()) + 1;
    where.length = part.size();
  }
  return where;
}

}  // namespace nearside
