#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>

struct UConverter;

namespace nearside {

/// Turns bytes into UTF-8 with ICU, a block at a time. A byte that is no text becomes an escape
/// such as %XE9, so that names which differ still do.
class Decoder {
 public:
  /// The encoding is that of the byte-order mark at the `start`, or else UTF-8.
  explicit Decoder(std::string_view start = {});

  /// Appends what the block completes. An empty one ends the text.
  void decode(std::string_view block, std::string& utf8);

 private:
  using Converter = std::unique_ptr<UConverter, void (*)(UConverter*)>;

  Converter from_;
  Converter to_;
  std::array<char16_t, 1024> pivot_{};
};

void replace_all(std::string& line, std::string_view fancy, std::string_view plain);

/// Replaces the spaces, minus signs and invisible marks that word processors and web pages put in
/// with their ASCII forms. For formats in which they cannot be data.
void plain_punctuation(std::string& line);

}  // namespace nearside
