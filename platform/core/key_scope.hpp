#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "platform/text/text.hpp"

namespace nearside {

/// Where the keys of one part stand. A model knows only its short keys, such as `drive.count` and
/// `ssd.channels`. In the part [drives.fast] they are `drives.fast.count` and
/// `drives.fast.ssd.channels`.
struct KeyScope {
  std::string own;                  ///< What a table leaves out of a short key: "drive.".
  std::vector<std::string> groups;  ///< What its other short keys start with: "ssd.".
  std::string table;                ///< "drives.fast.", or empty for a part without a name.

  [[nodiscard]] bool has(const std::string& short_key) const {
    const auto begins = [&](const std::string& group) { return starts_with(short_key, group); };
    return begins(own) || std::any_of(groups.begin(), groups.end(), begins);
  }
  /// The key of a configuration. One that is not the part's stays as it is.
  [[nodiscard]] std::string full(const std::string& short_key) const {
    if (table.empty() || !has(short_key)) return short_key;
    return table + short_key.substr(starts_with(short_key, own) ? own.size() : 0);
  }
  /// Of a key in the table.
  [[nodiscard]] std::string shortened(const std::string& full_key) const {
    const std::string rest = full_key.substr(table.size());
    return has(rest) ? rest : own + rest;
  }
};

}  // namespace nearside
