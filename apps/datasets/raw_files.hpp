#pragma once

#include <memory>
#include <string>
#include <vector>

#include "platform/core/units.hpp"

namespace nearside {

/// A file's bytes, exactly as they are.
struct RawFile {
  std::string path;
  /// Below the folder that was asked for. Empty if it was asked for itself.
  std::string path_within;
  std::shared_ptr<const std::string> bytes;
};

/// A file, or all in and below a folder, in order of name. Throws InputError if one cannot be read,
/// or they hold more than the `limit`, which is program.memory_limit.
std::vector<RawFile> read_raw_files(const std::string& path, Bytes limit);

/// The paths of the regular files in and below a folder, in order. Throws InputError.
std::vector<std::string> files_below(const std::string& folder);

/// The name of a file or a folder, without the way to it.
std::string last_part_of(const std::string& path);

}  // namespace nearside
