// The man page and the completion, against what --help says.

#include <regex>
#include <sstream>

#include "tests/support/support.hpp"

namespace nearside::test {
namespace {

Arguments matches_in(const std::string& text, const char* pattern) {
  Arguments found;
  const std::regex expression(pattern);
  for (std::sregex_iterator match(text.begin(), text.end(), expression), end; match != end; ++match)
    found.push_back(match->str(1));
  return found;
}

Arguments command_names(Scratch& scratch) {
  const std::string help = scratch.nearside({"--help"}).out;
  return matches_in(help.substr(0, help.find("Examples:")), R"(\n  ([a-z]+) )");
}

Arguments option_names(Scratch& scratch, const std::string& command) {
  return matches_in(scratch.nearside({command, "--help"}).out, R"(\n  (--[a-z-]+))");
}

/// What Tab offers after these words of bash, the last of which is being typed. A line each.
std::string offered(Scratch& scratch, const std::string& words) {
  const Outcome outcome = scratch.shell(
      "source <(nearside completion); COMP_WORDS=(nearside " + words +
      R"(); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _nearside; printf '%s\n' "${COMPREPLY[@]}")");
  CHECK(outcome.err.empty());
  return outcome.out;
}

}  // namespace

TEST_CASE("man page: groff sets it without a warning, and it has every command and option") {
  Scratch scratch;
  if (scratch.shell("command -v groff").status != 0) {
    WARN("SKIPPED: groff is not installed");
    return;
  }
  const Outcome page = scratch.shell("nearside manual | groff -man -ww -Tascii -P-cbou");
  CHECK(page.err.empty());
  const Arguments commands = command_names(scratch);
  CHECK(commands.size() > 12);
  for (const std::string& command : commands) {
    CHECK_THAT(page.out, Contains("\n   " + command + "\n"));
    for (const std::string& option : option_names(scratch, command))
      CHECK_THAT(page.out, Contains("\n       " + option));
  }
}

TEST_CASE("completion: it offers every command and option") {
  Scratch scratch;
  const std::string commands = offered(scratch, "''");
  for (const std::string& command : command_names(scratch)) {
    CHECK_THAT(commands, Contains(command + "\n"));
    const std::string options = offered(scratch, command + " --");
    for (const std::string& option : option_names(scratch, command))
      CHECK_THAT(options, Contains(option + "\n"));
  }
}

TEST_CASE("completion: it offers the values that an option takes") {
  Scratch scratch;
  scratch.write("my kernel.spu", "");
  CHECK(offered(scratch, "spu --workload km") == "kmeans\n");
  CHECK(offered(scratch, "spu --workload = km") == "kmeans\n");
  CHECK(offered(scratch, "spu --on cop") == "coproc\n");
  CHECK(offered(scratch, "run --config 970") == "970pro\n");
  CHECK(offered(scratch, "spu --set ssd.read_ti") == "ssd.read_time=\n");
  CHECK(offered(scratch, "spu --set workload.vector = my") == "my kernel.spu\n");
  CHECK(offered(scratch, "spu --script my") == "my kernel.spu\n");
  CHECK(offered(scratch, "spu --seed ''") == "\n");
  CHECK(offered(scratch, "sweep --out o -- smart") == "smartdisk\n");
  CHECK(offered(scratch, "sweep --out o -- spu --workl") == "--workload\n");
  CHECK(offered(scratch, "sweep --out run --execu") == "--executor\n");
  CHECK(offered(scratch, "describe kvb") == "kvbench\n");
}

}  // namespace nearside::test
