#include "isa/script/tokens.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "platform/core/quantity.hpp"
#include "platform/text/numbers.hpp"
#include "platform/text/text.hpp"

namespace nearside::script {
namespace {

bool is_name_character(char c) {
  return is_letter(c) || is_digit(c) || c == '_' || c == '.';
}

/// Beyond ASCII for the sake of the micro sign.
bool is_wide(char c) {
  return static_cast<unsigned char>(c) >= 0x80;
}

template <class Predicate>
std::size_t skip_while(std::string_view text, std::size_t from, Predicate keep_going) {
  while (from < text.size() && keep_going(text[from])) ++from;
  return from;
}

/// The slash in "3GB/s" belongs to the unit, and the one in "3GB/stripes" does not.
std::size_t length_with_unit(std::string_view text) {
  const std::size_t digits = number_length(text);
  if (text.substr(digits, 1) == "%") return digits + 1;
  const std::size_t end =
      skip_while(text, digits, [](char c) { return is_name_character(c) || is_wide(c); });
  if (end == digits || text.substr(end, 1) != "/") return end;
  const std::size_t longer = skip_while(text, end + 1, is_name_character);
  return find_unit(text.substr(digits, longer - digits)) ? longer : end;
}

/// To the end of the line, if the closing quote is missing.
std::size_t length_in_quotes(std::string_view text) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
  return std::min(end + 1, text.size());
}

std::pair<Token::Kind, std::size_t> scan(std::string_view text) {
  if (text[0] == '"') return {Token::Kind::text, length_in_quotes(text)};
  if (is_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_digit(text[1]))) {
    return {Token::Kind::number, length_with_unit(text)};
  }
  if (is_letter(text[0]) || text[0] == '_') {
    return {Token::Kind::name, skip_while(text, 0, is_name_character)};
  }
  return {Token::Kind::symbol, is_wide(text[0]) ? skip_while(text, 0, is_wide) : 1};
}

}  // namespace

Tokens::Tokens(std::string_view text, Location line) : line_(std::move(line)) {
  std::size_t end = 0;
  int open_brackets = 0;
  std::string copy;
  for (std::size_t begin = 0; (begin = skip_while(text, end, is_blank)) < text.size();) {
    if (text[begin] == '#' || text.substr(begin, 2) == "//") break;
    // Only in brackets can a comma stand between two arguments.
    const std::size_t comma = skip_while(text, begin, is_digit);
    if (open_brackets == 0 && comma > begin && text.substr(comma, 1) == ",") {
      const std::size_t last = skip_while(text, comma + 1, is_digit);
      if (copy.empty()) text = copy = text;
      copy[comma] = with_decimal_point(text.substr(begin, last + 1 - begin))[comma - begin];
    }
    const auto [kind, length] = scan(text.substr(begin));
    tokens_.push_back({kind, std::string(text.substr(begin, length)), begin});
    open_brackets += (text[begin] == '(' ? 1 : 0) - (text[begin] == ')' ? 1 : 0);
    end = begin + length;
  }
  tokens_.push_back({Token::Kind::end, "", end});
}

const Token& Tokens::peek(std::size_t ahead) const {
  return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
}

const Token& Tokens::take() {
  return at_end() ? peek() : tokens_[next_++];
}

bool Tokens::accept(std::string_view text) {
  if (to_lower(peek().text) != text) return false;
  take();
  return true;
}

void Tokens::expect(std::string_view text) {
  if (!accept(text)) fail_expecting(in_quotes(text));
}

const Token& Tokens::expect_name(std::string_view what) {
  if (peek().kind != Token::Kind::name || peek().text.find('.') != std::string::npos) {
    fail_expecting(fmt::format("{} (letters, digits and _)", what));
  }
  return take();
}

void Tokens::expect_end() const {
  if (!at_end()) fail_expecting("the end of the line");
}

Location Tokens::span(const Token& first) const {
  Location where = line_;
  if (!where.line_text().empty() && where.column == 0) {
    const Token& last =
        next_ > 0 && tokens_[next_ - 1].offset > first.offset ? tokens_[next_ - 1] : first;
    where.column = first.offset + 1;
    where.length = last.offset + last.text.size() - first.offset;
  }
  return where;
}

void Tokens::fail(const Token& first, const std::string& message) const {
  throw InputError(span(first), message);
}

void Tokens::fail_expecting(std::string_view what) const {
  if (next_ > 0 && peek().text == ",") {
    const Token& before = tokens_[next_ - 1];
    const std::string number = before.text + "," + peek(1).text.substr(0, 3);
    if (read_numeral(number).value_or(Numeral()).could_be_grouped)
      fail(before, two_readings(number) + "; write it as one of those");
  }
  fail(peek(), fmt::format("expected {}, found {}", what,
                           at_end() ? "the end of the line" : in_quotes(peek().text)));
}

}  // namespace nearside::script
