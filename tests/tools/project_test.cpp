// Rules about the source tree and the docs.

#include <algorithm>
#include <map>
#include <sstream>

#include "platform/core/text.hpp"
#include "tests/support/guests.hpp"

namespace nearside::test {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> lines_of(const fs::path& file) {
  std::istringstream in(read_file(file));
  std::vector<std::string> lines;
  for (std::string line; std::getline(in, line);) lines.push_back(line);
  return lines;
}

/// The files under a folder that have a line for which `matches` holds, each with that line.
template <class Predicate>
std::string offenders(const std::string& folder, Predicate matches) {
  std::string found;
  for (const auto& entry : fs::recursive_directory_iterator(source_folder() / folder)) {
    if (entry.path().extension() != ".cpp" && entry.path().extension() != ".hpp") continue;
    for (const std::string& line : lines_of(entry.path())) {
      if (matches(line)) found += entry.path().string() + ": " + line + "\n";
    }
  }
  return found;
}

/// A fenced block of a Markdown page, with the words after its opening fence.
struct CodeBlock {
  std::string label;
  std::string text;
};

std::vector<CodeBlock> code_blocks(const fs::path& page) {
  std::vector<CodeBlock> blocks;
  bool inside = false;
  for (const std::string& line : lines_of(page)) {
    if (starts_with(line, "```")) {
      inside = !inside;
      if (inside) blocks.push_back({line.substr(3), ""});
    } else if (inside) {
      blocks.back().text += line + "\n";
    }
  }
  return blocks;
}

/// Runs each "$ command" of a console block. If it `is_exact`, the lines after it must be in what
/// it prints.
void check_console(Scratch& scratch, const std::string& text, bool is_exact) {
  std::istringstream in(text);
  std::string printed;
  for (std::string line; std::getline(in, line);) {
    if (starts_with(line, "$ ")) {
      const Outcome outcome = scratch.shell(line.substr(2));
      printed = outcome.out + outcome.err;
      INFO(line << "\n" << printed);
      CHECK((outcome.status == 0 || text.find(": error: ") != std::string::npos));
    } else if (is_exact && line != "...") {
      CHECK_THAT(printed, Contains(line));
    }
  }
}

}  // namespace

TEST_CASE("layers: includes point one way") {
  const std::map<std::string, Arguments> may_include{
      {"platform/core", {}},
      {"platform/api", {"platform/core"}},
      {"platform/sim", {"platform/core", "platform/api"}},
      {"models", {"platform/", "isa/riscv"}},
      {"isa", {"platform/core", "platform/api"}},
      {"apps/datasets", {"platform/core", "platform/api"}},
      {"apps/os", {"platform/core", "platform/api", "isa/riscv"}},
      {"apps/execution", {"platform/core", "platform/api", "isa/riscv", "apps/os", "apps/guest"}},
      {"apps/store", {"platform/core", "platform/api"}},
      {"apps/lsm", {"platform/core", "platform/api", "apps/os", "apps/store"}},
      {"apps/hashtable", {"platform/core", "platform/api", "apps/os", "apps/store"}},
      {"apps/keyvalue",
       {"platform/core", "platform/api", "apps/store", "apps/lsm", "apps/hashtable"}},
      {"apps/pfs", {"platform/core", "platform/api", "apps/os"}},
      {"apps/workloads",
       {"platform/core", "platform/api", "apps/datasets", "apps/execution", "apps/guest",
        "apps/store", "apps/keyvalue", "apps/pfs"}},
      {"apps/report", {"platform/core"}},
      {"apps/scenarios", {"apps/runner"}},
  };
  for (const auto& layer : may_include) {
    Arguments allowed = layer.second;
    allowed.push_back(layer.first);
    const auto is_forbidden = [&allowed](const std::string& line) {
      return starts_with(line, "#include \"") &&
             std::none_of(allowed.begin(), allowed.end(), [&line](const std::string& folder) {
               return starts_with(line, "#include \"" + folder);
             });
    };
    const std::string found = offenders(layer.first, is_forbidden);
    INFO(found);
    CHECK(found.empty());
  }
}

TEST_CASE("layers: SystemC, sockets and workloads stay in their places") {
  const std::vector<std::pair<Arguments, Arguments>> bans{
      {{"platform/core", "platform/api", "models", "isa", "apps", "tools"}, {"<systemc", "<tlm"}},
      {{"apps"}, {"socket"}},
      {{"platform", "models"},
       {"spmv", "spmm", "bfs", "kmeans", "knn", "canneal", "thesis", "spu", "tpch", "smartdisk",
        "midas"}},
  };
  for (const auto& ban : bans) {
    for (const std::string& folder : ban.first) {
      for (const std::string& word : ban.second) {
        const std::string found = offenders(folder, [&word](const std::string& line) {
          const std::string text = to_lower(line);
          // A disk is "spun" down.
          return text.find(word) != std::string::npos && text.find(word) != text.find("spun");
        });
        INFO(found);
        CHECK(found.empty());
      }
    }
  }
}

TEST_CASE("shipped scripts: each runs") {
  int scripts = 0;
  for (const auto& entry : fs::directory_iterator(source_folder() / "configs/scripts")) {
    INFO(entry.path());
    const bool is_for_kinetic =
        read_file(entry.path()).find("nearside kinetic") != std::string::npos;
    const Outcome outcome = Scratch().nearside(
        {is_for_kinetic ? "kinetic" : "spu", "--script", entry.path(), "--json", "-"});
    REQUIRE(outcome.err.empty());
    CHECK(seconds_of(Json::parse(outcome.out)) > 0);
    ++scripts;
  }
  CHECK(scripts > 0);
}

// A block labelled "text NAME", "toml NAME" or "c NAME" is a file to save, and one labelled
// "console" is run.
TEST_CASE("docs: their commands print what they show") {
  std::vector<fs::path> pages{source_folder() / "README.md"};
  for (const auto& entry : fs::directory_iterator(source_folder() / "docs")) {
    if (entry.path().extension() == ".md") pages.push_back(entry.path());
  }
  int consoles = 0;
  for (const fs::path& page : pages) {
    INFO(page);
    Scratch scratch;

    const bool runs_guests = read_file(page).find("gcc -O2 -static") != std::string::npos ||
                             read_file(page).find("$ nearside midas") != std::string::npos;
    if (runs_guests && !has_guest_compiler()) continue;
    for (const char* folder : {"configs", "apps"})
      fs::create_directory_symlink(source_folder() / folder, scratch.path(folder));
    for (const CodeBlock& block : code_blocks(page)) {
      const std::size_t space = block.label.find(' ');
      if (space != std::string::npos) scratch.write(block.label.substr(space + 1), block.text);
      if (block.label != "console") continue;
      check_console(scratch, block.text, !runs_guests || has_documented_guest_compiler());
      ++consoles;
    }
  }
  CHECK(consoles > 0);
}

}  // namespace nearside::test
