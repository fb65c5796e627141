#pragma once

#include <fnmatch.h>

#include <algorithm>
#include <string>
#include <vector>

namespace nearside {

/// Patterns are as in a shell.
inline bool matches_any(const std::string& key, const std::vector<std::string>& patterns) {
  return std::any_of(patterns.begin(), patterns.end(), [&key](const std::string& pattern) {
    return ::fnmatch(pattern.c_str(), key.c_str(), 0) == 0;
  });
}

}  // namespace nearside
