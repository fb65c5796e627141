// Whatever a run warns of on standard error is also in its result, its page and a sweep's table.

#include <set>
#include <sstream>

#include "tests/support/support.hpp"

namespace nearside::test {
namespace {

using Warnings = std::set<std::string>;

Warnings printed_by(const Outcome& outcome) {
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  Warnings warnings;
  std::istringstream lines(outcome.err);
  for (std::string line; std::getline(lines, line);) {
    if (line.find(": warning: ") != std::string::npos) warnings.insert(line);
  }
  return warnings;
}

Warnings saved_in(const Json& result) {
  Warnings warnings = result.at("warnings");
  CHECK(warnings.size() == result.at("warnings").size());
  return warnings;
}

/// A folder with points, and a configuration whose key for the generator gets a warning.
struct UnusedKey : Scratch {
  UnusedKey() {
    write("p.csv", "1,2\n3,4\n");
    write("=c.toml", "workload.k = 1\nworkload.points = 9\n");
    write("quiet.toml", "workload.k = 1\n");
  }
};

}  // namespace

TEST_CASE("warnings: a result has those that were printed, and an empty list if none were") {
  UnusedKey scratch;
  CHECK(scratch.workload("knn", {"workload.points=99"}).at("warnings") == Json::array());
  const Outcome outcome = scratch.shell(
      "nearside spu --workload knn --input p.csv --config =c.toml --vcd v --vcd-window 9s.. "
      "--json - --report page.html");
  CHECK(printed_by(outcome).size() == 2);
  CHECK(saved_in(Json::parse(outcome.out)) == printed_by(outcome));
  CHECK_THAT(scratch.read("page.html"),
             Contains("=c.toml:2:10: warning: ") && Contains("the waveform is empty"));
}

TEST_CASE("warnings: in a comparison, each run has its own and those of the whole") {
  Scratch scratch;
  scratch.write("k.spu", "pipeline 4MiB from flash to host\nkernel_perform loops 1 passes 1%\nend");
  scratch.write("c.toml", "workload.k = 1\n");
  // Only the host, behind a slow link, is still running when the window opens.
  const Outcome outcome = scratch.shell(
      "nearside spu --script k.spu --config c.toml --set pcie.bandwidth=10MB/s --compare --vcd v "
      "--vcd-window 200ms.. --json - --report page.html");
  const Json comparison = Json::parse(outcome.out);
  CHECK(saved_in(comparison) == printed_by(outcome));
  REQUIRE(comparison.at("runs").size() == 3);
  for (const Json& run : comparison.at("runs")) {
    CHECK_THAT(run.at("warnings").at(0), Contains("'workload.k' is not used"));
    CHECK(saved_in(run).size() == (run.at("placement") == "host" ? 1 : 2));
  }
  CHECK_THAT(scratch.read("page.html"), Contains("(only coproc)") && !Contains("(only host"));
}

TEST_CASE("warnings: a sweep's table and page have each point's, also when it is resumed") {
  UnusedKey scratch;
  for (const char* done : {"0 already done", "2 already done"}) {
    const Outcome outcome = scratch.shell(
        "nearside sweep --vary config=quiet.toml,=c.toml --out o --report page.html -- spu "
        "--workload knn --input p.csv");
    CHECK_THAT(outcome.out, Contains(done));
    const std::string table = scratch.read("o/results.csv");
    const std::size_t second_row = table.find("\n'=c.toml,");
    CHECK_THAT(table.substr(0, second_row),
               Contains(",warnings,result,") && Contains(",,points/") && !Contains("warning:"));
    CHECK_THAT(table.substr(second_row),
               Contains(",\"'=c.toml:2:10: warning: 'workload.points' is not used, because --input "
                        "gives the data\",points/"));
    CHECK_THAT(scratch.read("page.html"), Contains("gives the data (only config==c.toml)"));
  }
}

TEST_CASE("warnings: the pages of breakeven and explain have those of their runs") {
  UnusedKey scratch;
  for (const std::string study :
       {"breakeven --vary host.cores=1..2", "explain --keys host.cores"}) {
    scratch.shell("rm -f page.html; nearside " + study +
                  " --report page.html -- spu --workload knn --input p.csv --config =c.toml");
    CHECK_THAT(scratch.read("page.html"), Contains("gives the data</p>"));
  }
}

}  // namespace nearside::test
