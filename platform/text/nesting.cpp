#include "platform/text/nesting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>

namespace nearside {
namespace {

constexpr std::size_t deepest_nesting = 64;

/// The last character of the string that starts at `begin`, in any of TOML's four kinds of quotes.
std::size_t end_of_string(std::string_view text, std::size_t begin) {
  const char quote = text[begin];
  const bool has_lines = text.substr(begin, 3) == std::string(3, quote);
  for (std::size_t at = begin + (has_lines ? 3 : 1); at < text.size(); ++at) {
    if (text[at] == '\\' && quote == '"') {
      ++at;
    } else if (!has_lines && (text[at] == quote || text[at] == '\n')) {
      return at;
    } else if (text[at] == quote && text.substr(at, 3) == std::string(3, quote)) {
      return std::min(text.find_first_not_of(quote, at), text.size()) - 1;
    }
  }
  return text.size();
}

[[noreturn]] void refuse_nesting(std::string_view text, std::size_t at, Location where) {
  const std::size_t start = text.rfind('\n', at) + 1;
  where.line = 1 + static_cast<std::size_t>(std::count(text.begin(), text.begin() + at, '\n'));
  where.column = at - start + 1;
  where.quote(text.substr(start, std::min(text.find('\n', at), at + 200) - start));
  throw InputError(where, fmt::format("this is nested more than {} deep", deepest_nesting));
}

}  // namespace

void check_nesting(std::string_view text, Location file) {
  std::size_t brackets = 0;
  std::size_t dots = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    switch (text[at]) {
      case '"':
      case '\'':
        at = end_of_string(text, at);
        break;
      case '#':
        at = std::min(text.find('\n', at), text.size()) - 1;
        break;
      case '[':
      case '{':
        if (++brackets > deepest_nesting) refuse_nesting(text, at, std::move(file));
        break;
      case ']':
      case '}':
        brackets -= std::min<std::size_t>(brackets, 1);
        break;
      case '.':
        if (++dots > deepest_nesting) refuse_nesting(text, at, std::move(file));
        break;
      case '=':
      case ',':
      case '\n':
        dots = 0;
        break;
      default:
        break;
    }
  }
}

}  // namespace nearside
