// The docs say what the programs do.

#include <regex>
#include <set>

#include "platform/text/text.hpp"
#include "tests/support/doc_pages.hpp"

namespace nearside::test {
namespace {

/// As GitHub makes them of a page's headings.
std::set<std::string> anchors_of(const std::filesystem::path& page) {
  std::set<std::string> anchors;
  for (const std::string& line : lines_of(page)) {
    if (!starts_with(line, "#")) continue;
    std::string anchor;
    for (const char c : to_lower(line.substr(line.find(' ') + 1))) {
      if (is_letter(c) || is_digit(c) || c == '_') anchor += c;
      if (c == ' ' || c == '-') anchor += '-';
    }
    anchors.insert(anchor);
  }
  return anchors;
}

}  // namespace

TEST_CASE("docs: their commands print what they show") {
  int consoles = 0;
  for (const std::filesystem::path& page : doc_pages()) {
    INFO(page);
    Scratch scratch;
    std::filesystem::create_directory_symlink(source_folder() / "configs", scratch.path("configs"));
    consoles += follow_page(scratch, page);
  }
  CHECK(consoles > 0);
}

TEST_CASE("docs: the run on 10,000 drives gives the answer of one drive") {
  if (under_address_sanitizer) return;  // It would take minutes, and many gigabytes.
  std::string command = shown_commands("reference/performance.md", "drive.count=10000");
  command.pop_back();
  Scratch scratch;
  const Outcome many = scratch.shell(command + " --json -");
  INFO(many.err);
  REQUIRE(many.status == 0);
  const Outcome one = scratch.shell(
      "nearside smartdisk --set workload.query=6 --set workload.scale=1 --set drive.count=1 --json "
      "-");
  CHECK(Json::parse(many.out).at("answer") == Json::parse(one.out).at("answer"));
}

TEST_CASE("docs: the reference of keys is what the specs declare") {
  INFO("To bring it up to date: nearside keys > docs/reference/keys.md");
  const bool is_current =
      Scratch().nearside({"keys"}).out == read_file(source_folder() / "docs/reference/keys.md");
  CHECK(is_current);
}

TEST_CASE("docs: every link leads somewhere, and the contents have one to every page") {
  const std::regex link(R"(\]\(([^)#:]*)(#([^)]*))?\))");
  const std::filesystem::path manual = source_folder() / "docs";
  const std::string contents = read_file(manual / "README.md");
  for (const std::filesystem::path& page : doc_pages()) {
    for (const std::string& line : lines_of(page)) {
      for (std::sregex_iterator found(line.begin(), line.end(), link), end; found != end; ++found) {
        const std::filesystem::path target =
            found->length(1) == 0 ? page : page.parent_path() / found->str(1);
        INFO(page << ": " << found->str());
        CHECK(std::filesystem::exists(target));
        if (found->length(3) > 0) CHECK(anchors_of(target).count(found->str(3)) == 1);
      }
    }
    if (page.filename() == "README.md") continue;
    INFO(page);
    const bool is_listed =
        contents.find("(" + page.lexically_relative(manual).string() + ")") != std::string::npos;
    CHECK(is_listed);
  }
}

}  // namespace nearside::test
