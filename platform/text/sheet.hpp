#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

// What a spreadsheet does to the lines of a file that it opens and saves again.
namespace nearside {

/// Where the quote that opens `text` closes, or npos. A doubled one does not.
std::size_t closing_quote(std::string_view text);

/// Drops the commas or semicolons that fill a row up, and all of Excel's line "sep=;".
void remove_padding(std::string& line);

/// Where the quote of a cell that goes on in the next line is, or npos.
std::size_t unclosed_cell(std::string_view line);
/// Whether the quote that opens `text` is closed where a cell can end.
bool closes_a_cell(std::string_view text);

/// Whether most lines are a whole row in one pair of quotes, as they are once a spreadsheet has
/// taken the file for one column.
bool are_rows_in_quotes(const std::vector<std::string>& lines);
void take_out_of_quotes(std::string& line);

/// Replaces `cells` with those of a line, without quotes, outer blanks and empty cells at the end.
/// A blank as the separator stands for any run of them.
void split_cells(std::string_view line, char separator, std::vector<std::string_view>& cells);

/// Whether the text starts with one such as #N/A or #DIV/0!, in any language. Its line is then a
/// spoilt row, and no comment.
bool starts_with_spreadsheet_error(std::string_view text);

/// For a format with blanks between its words: what stands there in this line, which must have no
/// decimal comma in its first word. It is a blank, a comma, a semicolon or a bar.
char separator_of(std::string_view line);

/// Replaces `words` with what lies between blanks, quotes and any `separator` outside quotes.
void split_words(std::string_view line, char separator, std::vector<std::string_view>& words);

/// How many of them are numbers. A title has few.
std::size_t count_numerals(const std::vector<std::string_view>& words);

}  // namespace nearside
