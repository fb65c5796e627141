#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "platform/core/config.hpp"

namespace nearside {

/// What an importer makes of another simulator's files.
struct Imported {
  struct Value {
    std::string key;   ///< In full, as "disk.seek.head_switch".
    std::string toml;  ///< A number, a flag or a list as it is; text through `toml_string`.
    Source source = Source::datasheet;
    std::string note;  ///< Which of the other simulator's settings it comes from.
  };

  std::string description;
  std::vector<std::string> extends;
  std::vector<Value> values;

  /// A whole configuration file.
  [[nodiscard]] std::string toml() const;
};

/// Any text as a TOML string, in quotes.
std::string toml_string(std::string_view text);

}  // namespace nearside
