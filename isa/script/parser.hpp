#pragma once

#include <string>
#include <vector>

#include "isa/script/script.hpp"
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

/// Parses and checks a script for a placement that the machine has. Parameters come from the
/// configuration's `script.` keys. Throws one InputError for all the lines that are wrong.
Script parse(const Text& text, const Config& config, const Machine& machine, Placement placement);

}  // namespace nearside::script
