#include "apps/cli/installation.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>
#include <stdexcept>

#include "apps/cli/run/scenario.hpp"
#include "platform/core/error.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

std::filesystem::path& own_folder() {
  static std::filesystem::path folder;
  return folder;
}

}  // namespace

void note_own_name(const char* name) {
  std::error_code error;
  const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe", error);
  own_folder() = (error ? std::filesystem::path(name) : program).parent_path();
}

std::optional<std::string> find_scenario_program(const std::string& name) {
  const std::string file = "nearside-" + name;
  if (find_scenario(name) != nullptr) return own_folder() / file;
  const auto is_of_a_name = [](char c) {
    return is_letter(c) || is_digit(c) || c == '-' || c == '_';
  };
  const char* path = std::getenv("PATH");
  if (path == nullptr || !std::all_of(name.begin(), name.end(), is_of_a_name)) return std::nullopt;
  std::istringstream folders(path);
  for (std::string folder; std::getline(folders, folder, ':');) {
    std::error_code error;
    // Absolute, because a sweep's points run in the folder of its file.
    const std::filesystem::path program =
        std::filesystem::absolute(std::filesystem::path(folder) / file, error);
    if (std::filesystem::is_regular_file(program, error) && ::access(program.c_str(), X_OK) == 0)
      return program.string();
  }
  return std::nullopt;
}

std::filesystem::path home_folder() {
  // As installed, and then as in the build folder.
  for (const char* way : {NEARSIDE_HOME_FROM_BIN, "../share/nearside"}) {
    std::error_code error;
    const std::filesystem::path home = (own_folder() / way).lexically_normal();
    if (std::filesystem::is_directory(home / "configs", error)) return home;
  }
  throw std::runtime_error("the shipped files are not in " +
                           (own_folder() / NEARSIDE_HOME_FROM_BIN).lexically_normal().string() +
                           "; move or copy the whole installation, and not only its programs");
}

}  // namespace nearside
