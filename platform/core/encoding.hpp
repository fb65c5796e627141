#pragma once

#include <string>
#include <string_view>

namespace nearside {

/// Leaves valid UTF-8 as it is, and reads anything else as Windows-1252 or Latin-1.
void repair_encoding(std::string& line);

void replace_all(std::string& line, std::string_view fancy, std::string_view plain);

/// Replaces the spaces, minus signs and invisible marks that word processors and web pages put in
/// with their ASCII forms. For formats in which they cannot be data.
void plain_punctuation(std::string& line);

/// Turns a stream of UTF-16 into UTF-8, a block at a time.
class Utf16Decoder {
 public:
  explicit Utf16Decoder(bool big_endian) : big_endian_(big_endian) {}
  void decode(std::string_view block, std::string& utf8);

 private:
  bool big_endian_;
  std::string unit_;             ///< The first byte of a code unit that a block cut in two.
  char32_t high_surrogate_ = 0;  ///< Waiting for its other half.
};

}  // namespace nearside
