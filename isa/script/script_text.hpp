#pragma once

#include <string>
#include <vector>

#include "platform/text/text_reader.hpp"

namespace nearside::script {

/// A script's text. It is kept because it is parsed once for each placement.
struct Text {
  explicit Text(TextReader reader);

  /// Whether it has kv_ commands, and so needs servers.
  [[nodiscard]] bool uses_key_values() const;

  std::string name;
  std::vector<std::string> lines;
};

}  // namespace nearside::script
