#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// Small string helpers. None depends on the locale.
namespace nearside {

constexpr bool is_blank(char c) {
  return c == ' ' || c == '\t' || c == '\f' || c == '\v';
}
constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}
constexpr bool is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}
constexpr bool starts_with(std::string_view text, std::string_view prefix) {
  return text.substr(0, prefix.size()) == prefix;
}

std::string_view trim(std::string_view text);
std::string to_lower(std::string_view text);

/// Replaces `fields` with the runs of `line` between blanks.
void split_fields(std::string_view line, std::vector<std::string_view>& fields);

/// The trimmed parts of `text` between those commas that are outside quotes and brackets.
std::vector<std::string_view> split_list(std::string_view text);

/// Without a pair of single or double quotes around it, if it has one.
std::string_view without_quotes(std::string_view text);

/// For a terminal: with a ? for each control character but the line feed and the tab.
std::string harmless(std::string_view text);

/// "1 point", "2 points".
inline std::string counted(std::uint64_t count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

/// "a, b or c", with `last` in place of "or".
std::string list_in_words(const std::vector<std::string>& items, std::string_view last = "or");

/// "a, b, c, d and 3 more".
std::string a_few_of(std::vector<std::string> names);

/// "; did you mean 'x'?" for the candidate nearest to a misspelt `name`, or `otherwise` if
/// none is near.
std::string suggestion(std::string_view name, const std::vector<std::string>& candidates,
                       const std::string& otherwise = "");

}  // namespace nearside
