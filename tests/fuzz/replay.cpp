// Runs saved inputs through the fuzz targets, with any compiler.

#include <fmt/format.h>

#include <cstdio>
#include <filesystem>
#include <string>
#include <vector>

#include "apps/cli/sweep/runs/whole_file.hpp"
#include "tests/fuzz/targets/harness.hpp"

namespace nearside::fuzz {
namespace {

namespace fs = std::filesystem;

bool replay(const Target& target, const fs::path& file) {
  // First, so that a crash shows which it was.
  fmt::print(stderr, "{}\n", file.string());
  require(fs::is_regular_file(file), "there is no such file");
  return target.run(contents_of(file));
}

/// A seed that is refused no longer leads the fuzzer far into its parser.
void replay_cases(const Target& target, const fs::path& folder) {
  for (const fs::path& seed : fs::directory_iterator(folder / "seeds" / target.name))
    require(replay(target, seed), "this seed is refused");
  const fs::path regressions = folder / "regressions" / target.name;
  if (!fs::exists(regressions)) return;
  for (const fs::path& regression : fs::directory_iterator(regressions)) replay(target, regression);
}

int replay_as_told(const std::vector<std::string>& words) {
  bool is_understood = false;
  for (const Target& target : targets()) {
    if (words.size() == 2 && words[0] == "--cases") {
      replay_cases(target, words[1]);
      is_understood = true;
    } else if (words.size() >= 2 && words[0] == std::string("--target=") + target.name) {
      for (std::size_t i = 1; i < words.size(); ++i)
        fmt::print(stderr, "  {}\n", replay(target, words[i]) ? "accepted" : "refused");
      is_understood = true;
    }
  }
  if (is_understood) return 0;
  std::fputs("Usage: nearside-fuzz --cases tests/fuzz | --target=NAME FILE...\n", stderr);
  return 2;
}

}  // namespace
}  // namespace nearside::fuzz

int main(int argc, char** argv) try {
  return nearside::fuzz::replay_as_told({argv + 1, argv + argc});
} catch (const std::exception& error) {
  std::fprintf(stderr, "Failed: %s\n", error.what());
  return 1;
}
