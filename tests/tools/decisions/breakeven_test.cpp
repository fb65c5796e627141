#include <cmath>

#include "tests/tools/decisions/kernel.hpp"

namespace nearside::test {
namespace {

/// Of the host and the coprocessors.
Json breakeven(Scratch& scratch, const std::string& options,
               const std::string& script = scan_script) {
  scratch.write("scan.spu", script);
  return findings_of(scratch, "breakeven --placements host,coproc spu --script scan.spu " + options,
                     "breakeven");
}

Json only_crossing(const Json& findings) {
  INFO(findings.at("crossings"));
  REQUIRE(findings.at("crossings").size() == 1);
  return findings.at("crossings").at(0);
}

double value_of(const Json& crossing) {
  return crossing.at("value").get<double>();
}

}  // namespace

TEST_CASE("breakeven: in time, it is where the formulas of a scripted kernel meet") {
  Scratch scratch;
  const Json by_clock = breakeven(scratch, "--metric time --vary coproc.clock=1MHz..2GHz");
  const Json crossing = only_crossing(by_clock);
  CHECK(value_of(crossing) == near(pcie_bytes_per_s / coproc_bytes_per_cycle, 0.02));
  CHECK(crossing.at("better_below") == "host");
  CHECK(crossing.at("better_above") == "coproc");
  CHECK(by_clock.at("unit") == "Hz");
  CHECK(by_clock.at("points").size() < 25);
  CHECK(
      by_clock.at("verdict") ==
      "As coproc.clock goes from 1MHz to 2GHz, host is the fastest until coproc overtakes it at " +
          crossing.at("text").get<std::string>() + ".");

  const Json by_work =
      breakeven(scratch, "--metric time --vary script.operations=1..5 --set coproc.clock=50MHz");
  CHECK(value_of(only_crossing(by_work)) ==
        near(50e6 * coproc_bytes_per_cycle / pcie_bytes_per_s, 0.02));
}

TEST_CASE("breakeven: in energy, it is where the cores' power has used up the saving") {
  Scratch scratch;
  const Json runs =
      scratch.script(scan_script, {"coproc.dynamic_power=0W"}, {"--compare"}).at("runs");
  const double core_seconds = 32.0 * 1024 * 1024 / 4 / 400e6;
  const Json findings = breakeven(scratch, "--vary coproc.dynamic_power=0..20W --samples 3");
  const Json crossing = only_crossing(findings);
  CHECK(crossing.at("metric") == "energy");
  CHECK(value_of(crossing) ==
        near((joules_of(runs.front()) - joules_of(runs.back())) / core_seconds, 0.02));
  CHECK_THAT(findings.at("verdict"), Contains("coproc is the fastest throughout"));
}

TEST_CASE("breakeven: it finds several crossings, and who is best between them") {
  Scratch scratch;
  const Json findings = breakeven(
      scratch, "--metric time --vary script.x=3..7 --set coproc.clock=50MHz", R"(param x = 1
    pipeline 32MiB from flash to host
      kernel_perform loops 1 + (x - 5) * (x - 5) passes 0.1%
    end)");
  const double reach = std::sqrt((50e6 * coproc_bytes_per_cycle / pcie_bytes_per_s) - 1);
  const Json& crossings = findings.at("crossings");
  REQUIRE(crossings.size() == 2);
  CHECK(value_of(crossings[0]) == near(5 - reach, 0.02));
  CHECK(value_of(crossings[1]) == near(5 + reach, 0.02));
  CHECK(findings.at("best").at("time").at(1) == Json{{"placements", {"coproc"}},
                                                     {"from", value_of(crossings[0])},
                                                     {"to", value_of(crossings[1])}});
}

TEST_CASE("breakeven: a count crosses at the first whole number that wins") {
  Scratch scratch;
  const Json findings = breakeven(scratch,
                                  "--metric time --vary coproc.cores=1..64 --set "
                                  "coproc.clock=2.2MHz --set coproc.share_cycles=0 "
                                  "--set script.size=8MiB");
  CHECK(value_of(only_crossing(findings)) ==
        std::ceil(pcie_bytes_per_s / coproc_bytes_per_cycle / 2.2e6));
  for (const Json& point : findings.at("points")) CHECK(point.contains("runs"));
}

TEST_CASE("breakeven: a placement wins from where its data fits") {
  Scratch scratch;
  const std::string scenario =
      " spu --set workload.rows=3000 --set workload.entries_per_row=4 --set ssd.channels=4";
  const Json findings = findings_of(
      scratch,
      "breakeven --metric energy --vary controller.dram.capacity=1KiB..16MiB --samples 3" +
          scenario,
      "breakeven");
  const Json& crossing = findings.at("crossings").at(0);
  CHECK(crossing.at("at_limit") == true);
  CHECK(crossing.at("better_above") == "controller");
  CHECK_THAT(crossing.at("remark"), Contains("controller cannot run below"));
  const auto status_with = [&](double bytes) {
    return scratch
        .shell(fmt::format("nearside{} --on controller --set controller.dram.capacity={:.0f}B",
                           scenario, bytes))
        .status;
  };
  CHECK(status_with(value_of(crossing)) == 0);
  CHECK(status_with(value_of(crossing) * 0.99) == 2);
}

TEST_CASE("breakeven: it says from where two placements are level") {
  // The host and the controller both do 4 billion operations a second, and so take 1.6 GB/s.
  Scratch scratch;
  scratch.write("scan.spu", scan_script);
  const Json findings = findings_of(
      scratch,
      "breakeven --vary pcie.bandwidth=100MB/s..20GB/s --placements host,controller --metric time "
      "--samples 3 spu --set host.cores=2 --script scan.spu --set script.operations=10 --set "
      "script.size=16MiB",
      "breakeven");
  CHECK(findings.at("crossings").empty());
  CHECK(findings.at("ties").at(0).at("from") == near(1.6e9, 0.1));
  CHECK_THAT(findings.at("verdict"),
             Contains("controller is the fastest (but host and controller are level from 1."));
}

TEST_CASE("breakeven: one placement passes another even if it ends under 1% ahead") {
  // The host computes 0.5% faster than the 32 coprocessors, but a slow link holds it back.
  Scratch scratch;
  const Json findings = breakeven(
      scratch,
      "--vary pcie.bandwidth=10MB/s..1GB/s --metric time --samples 3 --set script.operations=100 "
      "--set script.size=8MiB --set host.clock=1.005GHz --set host.cpi.other=1 --set "
      "coproc.clock=125MHz");
  const Json crossing = only_crossing(findings);
  CHECK(crossing.at("better_above") == "host");
  CHECK(crossing.at("remark") == "host is ahead by under 1%");
  CHECK(crossing.at("changes_best") == false);
  for (const Json& point : findings.at("points")) {
    const Json& runs = point.at("runs");
    if (point.at("value") != crossing.at("value"))
      CHECK((seconds_of(runs.at(0)) < seconds_of(runs.at(1))) ==
            (point.at("value") > crossing.at("value")));
  }
  CHECK_THAT(findings.at("verdict"), !Contains("no crossing"));
}

TEST_CASE("breakeven: without a crossing, it says who wins throughout") {
  Scratch scratch;
  const Outcome outcome = scratch.shell(
      "nearside breakeven --vary workload.rows=2000..4000 --samples 3 --placements coproc,host "
      "--json b.json -- spu --compare");
  CHECK(outcome.status == 0);
  CHECK(outcome.out.substr(0, outcome.out.find('\n')) ==
        "There is no crossing as workload.rows goes from 2000 to 4000: coproc is the fastest and "
        "uses the least energy throughout.");
  const Json last =
      Json::parse(scratch.read("b.json")).at("breakeven").at("points").back().at("runs").at(0);
  CHECK(seconds_of(last) == seconds_of(scratch.workload("spmv", {"workload.rows=4000"})));
}

TEST_CASE("breakeven: bad usage is refused, and no input is overwritten") {
  Scratch scratch;
  scratch.write("scan.spu", scan_script);
  scratch.write("fixed.spu", "ssd_nand_read loops 1 instructions 4KiB\n");
  const auto [options, message] = GENERATE(table<std::string, std::string>({
      {"spu", "name a key and its range"},
      {"--vary ssd.channels=1..4", "expected a scenario"},
      {"--vary ssd.channels=1,4 spu", "--vary ssd.channels=1,4: error: expected KEY=LOW..HIGH"},
      {"--vary seed=1..4 spu", "not a dotted key"},
      {"--vary ssd.channels=4..4 spu", "must be below"},
      {"--vary ssd.channels=a..4 spu", "'a' is not a number"},
      {"--vary host.clock=1..4GHz spu", "'1' is a plain number, but '4GHz' is a frequency"},
      {"--vary host.clock=1ghz..4GHz spu", "did you mean GHz"},
      {"--vary ssd.chanels=1..4 spu", "--vary ssd.chanels=1: error: unknown key"},
      {"--vary ssd.chanels=1..4 spu", "did you mean 'ssd.channels'"},
      {"--vary ssd.channels=0..4 spu --script scan.spu", "The run with ssd.channels=0 failed"},
      {"--vary ssd.channels=1..4 spu --on host", "choose with --placements"},
      {"--vary ssd.channels=1..4 --placements host,gpu spu", "computes only on"},
      {"--vary ssd.channels=1..4 --placements host,coproc spu --script fixed.spu",
       "needs two placements"},
      {"--vary ssd.channels=1..4 --metric cost spu", "expected time or energy"},
      {"--vary ssd.channels=1..4 --tolerance 0 spu", "--tolerance 0: error"},
      {"--vary ssd.channels=1..4 --json ./scan.spu spu --script=scan.spu", "cannot be an output"},
  }));
  const Outcome outcome = scratch.shell("nearside breakeven " + options);
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.err, Contains(message));
  CHECK(scratch.read("scan.spu") == scan_script);
}

TEST_CASE("breakeven: --help is its own wherever its other options are") {
  Scratch scratch;
  for (const char* command : {"breakeven", "explain"}) {
    const std::string help = scratch.nearside({command, "--help"}).out;
    CHECK_THAT(help, Contains("--placements"));
    CHECK(scratch.nearside({command, "--", "spu", "--help"}).out == help);
    CHECK(scratch.nearside({command, "--metric=cost", "spu", "--", "--help"}).status == 2);
  }
}

}  // namespace nearside::test
