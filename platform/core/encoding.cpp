#include "platform/core/encoding.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

namespace nearside {
namespace {

unsigned byte_value(char c) {
  return static_cast<unsigned char>(c);
}

bool is_ascii(std::string_view text) {
  return std::all_of(text.begin(), text.end(), [](char c) { return byte_value(c) < 0x80; });
}

void append_utf8(char32_t code, std::string& text) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  unsigned tail = 1;
  if (code >= 0x800) tail = code < 0x10000 ? 2 : 3;
  text += static_cast<char>((0xFF80U >> tail) | (code >> (6 * tail)));
  while (tail-- > 0) text += static_cast<char>(0x80U | ((code >> (6 * tail)) & 0x3FU));
}

bool is_utf8(std::string_view text) {
  constexpr std::array<char32_t, 4> least_with_tail{0, 0x80, 0x800, 0x10000};
  for (std::size_t at = 0; at < text.size();) {
    const unsigned first = byte_value(text[at++]);
    if (first < 0x80) continue;
    if (first < 0xC0 || first > 0xF4) return false;
    unsigned tail = 1;
    if (first >= 0xE0) tail = first < 0xF0 ? 2 : 3;
    char32_t code = first & (0x3FU >> tail);
    for (const std::size_t end = at + tail; at < end; ++at) {
      if (at == text.size() || (byte_value(text[at]) & 0xC0U) != 0x80U) return false;
      code = (code << 6U) | (byte_value(text[at]) & 0x3FU);
    }
    const bool is_surrogate = code >= 0xD800 && code < 0xE000;
    if (code < least_with_tail.at(tail) || code > 0x10FFFF || is_surrogate) return false;
  }
  return true;
}

/// Windows-1252 differs from Latin-1 only in the bytes 0x80 to 0x9F.
constexpr std::u32string_view windows_1252 =
    U"\u20ac\ufffd\u201a\u0192\u201e\u2026\u2020\u2021\u02c6\u2030\u0160\u2039\u0152\ufffd\u017d"
    U"\ufffd\ufffd\u2018\u2019\u201c\u201d\u2022\u2013\u2014\u02dc\u2122\u0161\u203a\u0153\ufffd"
    U"\u017e\u0178";

}  // namespace

void repair_encoding(std::string& line) {
  if (is_ascii(line) || is_utf8(line)) return;
  std::string utf8;
  for (const char c : line) {
    const unsigned byte = byte_value(c);
    append_utf8(byte >= 0x80 && byte < 0xA0 ? windows_1252[byte - 0x80] : byte, utf8);
  }
  line = std::move(utf8);
}

void replace_all(std::string& line, std::string_view fancy, std::string_view plain) {
  std::string replaced;
  std::size_t from = 0;
  for (std::size_t at = 0; (at = line.find(fancy, from)) != std::string::npos;) {
    replaced.append(line, from, at - from).append(plain);
    from = at + fancy.size();
  }
  if (from > 0) line = replaced.append(line, from);
}

void plain_punctuation(std::string& line) {
  if (is_ascii(line)) return;
  constexpr std::array<std::pair<std::string_view, std::string_view>, 7> replacements{{
      {"\u00a0", " "},
      {"\u202f", " "},
      {"\u2009", " "},
      {"\u2212", "-"},
      {"\u2013", "-"},
      {"\u200b", ""},
      {"\ufeff", ""},
  }};
  for (const auto& [fancy, plain] : replacements) replace_all(line, fancy, plain);
  // The full-width digits of East Asian keyboards, U+FF10 to U+FF19.
  for (char digit = '0'; digit <= '9' && line.find("\xef\xbc") != std::string::npos; ++digit)
    replace_all(line, std::string{'\xef', '\xbc', static_cast<char>(0x90 + digit - '0')},
                {&digit, 1});
}

void Utf16Decoder::decode(std::string_view block, std::string& utf8) {
  for (const char c : block) {
    unit_ += c;
    if (unit_.size() < 2) continue;
    if (!big_endian_) std::swap(unit_[0], unit_[1]);
    const char32_t code = (byte_value(unit_[0]) << 8U) | byte_value(unit_[1]);
    unit_.clear();
    const char32_t high = std::exchange(high_surrogate_, 0);
    if (code >= 0xD800 && code < 0xDC00) {
      high_surrogate_ = code;
    } else if (code >= 0xDC00 && code < 0xE000) {
      append_utf8(high == 0 ? U'\ufffd' : 0x10000 + ((high - 0xD800) << 10U) + (code - 0xDC00),
                  utf8);
    } else {
      append_utf8(code, utf8);
    }
  }
}

}  // namespace nearside
