#include "platform/text/encoding.hpp"

#include <unicode/ucnv.h>

#include <cstddef>
#include <new>
#include <utility>

namespace nearside {

Decoder::Decoder(std::string_view start) : from_(nullptr, ucnv_close), to_(nullptr, ucnv_close) {
  UErrorCode status = U_ZERO_ERROR;
  const char* marked =
      start.empty() ? nullptr
                    : ucnv_detectUnicodeSignature(
                          start.data(), static_cast<std::int32_t>(start.size()), nullptr, &status);
  from_.reset(ucnv_open(marked == nullptr ? "UTF-8" : marked, &status));
  to_.reset(ucnv_open("UTF-8", &status));
  ucnv_setToUCallBack(from_.get(), UCNV_TO_U_CALLBACK_ESCAPE, nullptr, nullptr, nullptr, &status);
  if (status > U_ZERO_ERROR) throw std::bad_alloc();
}

void Decoder::decode(std::string_view block, std::string& utf8) {
  constexpr std::size_t longest_escape = 4;
  const std::size_t kept = utf8.size();
  utf8.resize(kept + (longest_escape * (block.size() + longest_escape)));
  const char* source = block.empty() ? "" : block.data();
  char* target = &utf8[kept];
  char16_t* pivot_source = pivot_.data();
  char16_t* pivot_target = pivot_.data();
  UErrorCode status = U_ZERO_ERROR;
  ucnv_convertEx(to_.get(), from_.get(), &target, utf8.data() + utf8.size(), &source,
                 source + block.size(), pivot_.data(), &pivot_source, &pivot_target,
                 pivot_.data() + pivot_.size(), 0, block.empty() ? 1 : 0, &status);
  utf8.resize(static_cast<std::size_t>(target - utf8.data()));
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
  constexpr std::array<std::pair<std::string_view, std::string_view>, 9> replacements{{
      {"\u00a0", " "},
      {"\u202f", " "},
      {"\u2009", " "},
      {"\u2212", "-"},
      {"\u2013", "-"},
      {"\u200b", ""},
      {"\ufeff", ""},
      {"%XA0", " "},
      {"%XB0", "\u00b0"},
  }};
  for (const auto& [fancy, plain] : replacements) replace_all(line, fancy, plain);
  // The full-width digits of East Asian keyboards, U+FF10 to U+FF19.
  for (char digit = '0'; digit <= '9' && line.find("\xef\xbc") != std::string::npos; ++digit)
    replace_all(line, std::string{'\xef', '\xbc', static_cast<char>(0x90 + digit - '0')},
                {&digit, 1});
}

}  // namespace nearside
