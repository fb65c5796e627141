#include "apps/datasets/raw_files.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>

#include "platform/core/error.hpp"
#include "platform/text/input_file.hpp"

namespace nearside {
namespace {

/// The `room` is what is left of the `limit`.
std::string read_raw(const std::string& path, Bytes room, Bytes limit) {
  const auto refuse = [&path](const std::string& cause) {
    throw InputError(Location::named(path), cause);
  };
  const std::string too_large = "the program's files would fill more than " + to_text(limit) +
                                " of this machine's memory; raise program.memory_limit";
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"),
                                                             std::fclose);
  if (!file) refuse(std::string("cannot open it: ") + std::strerror(errno));
  std::string bytes;
  std::error_code error;
  // A pipe has no size.
  if (const std::uintmax_t size = std::filesystem::file_size(path, error); !error) {
    if (Bytes(size) > room) refuse(too_large);
    bytes.reserve(size);
  }
  const bool is_device = std::filesystem::is_character_file(path, error);
  std::string block(std::size_t{1} << 16U, '\0');
  while (std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
    const std::size_t got = std::fread(block.data(), 1, block.size(), file.get());
    if (Bytes(bytes.size() + got) > room) refuse(too_large);
    bytes.append(block, 0, got);
    if (is_device && bytes.size() > 16 * mebibyte)
      refuse("this is a device, and has not ended after 16 MiB");
  }
  if (std::ferror(file.get()) != 0) refuse(std::string("cannot read it: ") + std::strerror(errno));
  return bytes;
}

}  // namespace

std::vector<std::string> files_below(const std::string& folder) {
  std::vector<std::string> paths;
  try {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
      if (entry.is_regular_file()) paths.push_back(entry.path().string());
    }
  } catch (const std::filesystem::filesystem_error& error) {
    throw InputError(Location::named(folder), "cannot list it: " + error.code().message());
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

std::vector<RawFile> read_raw_files(const std::string& path, Bytes limit) {
  std::error_code error;
  if (!std::filesystem::is_directory(path, error))
    return {{path, "", std::make_shared<const std::string>(read_raw(path, limit, limit))}};
  std::vector<RawFile> files;
  Bytes room = limit;
  for (const std::string& each : files_below(path)) {
    files.push_back({each, std::filesystem::path(each).lexically_relative(path).string(),
                     std::make_shared<const std::string>(read_raw(each, room, limit))});
    room -= Bytes(files.back().bytes->size());
  }
  if (files.empty()) throw InputError(Location::named(path), "the folder has no files");
  return files;
}

std::string last_part_of(const std::string& path) {
  const std::filesystem::path normal = std::filesystem::path(path).lexically_normal();
  return (normal.has_filename() ? normal : normal.parent_path()).filename().string();
}

}  // namespace nearside
