#pragma once

#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

#include "platform/core/output_file.hpp"

namespace nearside {

/// Empty if the file cannot be read.
inline std::string contents_of(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  std::ostringstream contents;
  contents << file.rdbuf();
  return contents.str();
}

inline void write_whole(const std::filesystem::path& path, const std::string& contents) {
  OutputFile file(path);
  file.write(contents);
  file.commit();
}

}  // namespace nearside
