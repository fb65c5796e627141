#include <algorithm>

#include "tests/tools/decisions/kernel.hpp"

namespace nearside::test {
namespace {

Json explained(Scratch& scratch, const std::string& options) {
  scratch.write("scan.spu", scan_script);
  return findings_of(scratch, "explain " + options, "sensitivity");
}

/// Null if it was not tried.
Json parameter(const Json& findings, const std::string& key) {
  const Json& all = findings.at("parameters");
  const auto found = std::find_if(all.begin(), all.end(),
                                  [&key](const Json& each) { return each.at("key") == key; });
  return found == all.end() ? Json() : *found;
}

double time_ratio(const Json& findings, const std::string& key, const char* side) {
  return parameter(findings, key).at(side).at("ratio").at("time").get<double>();
}

}  // namespace

TEST_CASE("explain: effects are those of the formulas, and the largest comes first") {
  Scratch scratch;
  const Json findings =
      explained(scratch, "--keys 'pcie.*,ssd.read_time' -- spu --script scan.spu --on host");
  CHECK(time_ratio(findings, "pcie.bandwidth", "halved") == near(2, 0.02));
  CHECK(time_ratio(findings, "pcie.bandwidth", "doubled") == near(0.5, 0.02));
  CHECK(time_ratio(findings, "pcie.energy", "doubled") == 1);
  CHECK(findings.at("ranking").at("time") ==
        Json{"pcie.bandwidth", "ssd.read_time", "pcie.energy"});
  const double more_joules =
      joules_of(parameter(findings, "pcie.energy").at("doubled").at("runs").at(0)) -
      joules_of(findings.at("baseline").at("runs").at(0));
  CHECK(more_joules == near(32.0 * 1024 * 1024 * 8 * 7.5e-12, 0.02));
  CHECK_THAT(findings.at("verdict"),
             Contains("Run only on host, the time depends most on pcie.bandwidth"));
}

TEST_CASE("explain: it says whether the best placement rests on an uncertain value") {
  // The coprocessors win by 28%, which half their clock undoes.
  Scratch scratch;
  const auto with_clock = [&scratch](const std::string& clock, const std::string& source) {
    scratch.write("system.toml",
                  fmt::format("extends = 'spu'\ncoproc.clock = {{ value = '{}', source = '{}' }}\n",
                              clock, source));
    return explained(
        scratch,
        "--keys coproc.clock,ssd.channel_energy --metric time --placements "
        "host,coproc run --config system.toml --script scan.spu --set script.size=8MiB");
  };
  const Json assumed = with_clock("30MHz", "assumed");
  CHECK(assumed.at("verdict") ==
        "Of the placements, coproc is the fastest, but that depends on coproc.clock, which is only "
        "assumed.");
  CHECK(assumed.at("depends_on_uncertain") == Json{"coproc.clock"});
  CHECK(parameter(assumed, "coproc.clock").at("halved").at("best").at("time") == "host");
  CHECK(parameter(assumed, "coproc.clock").at("doubled").at("best").at("time") == "coproc");
  CHECK_THAT(with_clock("30MHz", "datasheet").at("verdict"),
             Contains("depends on coproc.clock, but on no assumed or fitted value"));
  CHECK_THAT(
      with_clock("60MHz", "assumed").at("verdict"),
      Contains(
          "no value changes that when halved or doubled (2 tried, 2 of them assumed or fitted)"));
}

TEST_CASE("explain: level placements are called level, and it names the metric at risk") {
  // The host and the controller do as many operations a second.
  Scratch scratch;
  CHECK(explained(scratch,
                  "--placements host,controller --keys controller.cpi.other spu --script scan.spu "
                  "--set host.cores=2 --set script.operations=20 --set script.size=8MiB")
            .at("verdict") ==
        "Of the placements, host and controller are level for the least time and controller uses "
        "the least energy, "
        "but the choice for time depends on controller.cpi.other, which is only assumed.");
}

TEST_CASE("explain: a count is rounded up, and a value that cannot change is reported") {
  Scratch scratch;
  const std::string options =
      "--keys '*.cores,ssd.fill' spu --script scan.spu --set script.size=1MiB --set host.cores=3";
  const Json findings = explained(scratch, options);
  CHECK(parameter(findings, "host.cores").at("halved").at("set") == Json{{"host.cores", "2"}});
  CHECK_THAT(parameter(findings, "coproc.cores").at("halved").at("error"),
             Contains("out of range"));
  const std::string text = scratch.shell("nearside explain " + options).out;
  CHECK(text.substr(0, text.find('\n')) == findings.at("verdict"));
  CHECK_THAT(text, Contains("Cannot be halved: coproc.cores\nCannot be doubled: ssd.fill\n"));
}

TEST_CASE("explain: by default it takes the main keys and the fitted ones of this workload") {
  Scratch scratch;
  const Json findings = explained(
      scratch, "spu --calibration spu-thesis --set workload.rows=64 --set ssd.channels=2");
  CHECK(findings.at("baseline").at("runs").size() == 3);
  CHECK(parameter(findings, "host.cpi.*").at("doubled").at("set") ==
        Json{{"host.cpi.add", "4"}, {"host.cpi.multiply", "4"}, {"host.cpi.other", "4"}});
  CHECK(parameter(findings, "overhead.spmv").at("source") == "fitted");
  CHECK(parameter(findings, "overhead.bfs").is_null());
  CHECK(parameter(findings, "ssd.channels").at("source") == "user");
}

TEST_CASE("explain: a script that names its own places runs there") {
  Scratch scratch;
  scratch.write("fixed.spu", "param size = 16MiB\nhost_dram_add loops 9 instructions size\n");
  CHECK(time_ratio(explained(scratch, "--keys script.size spu --script fixed.spu"), "script.size",
                   "doubled") == near(2, 0.01));
}

TEST_CASE("explain: a second drive does not make its controller another placement") {
  Scratch scratch;
  const Json findings = explained(
      scratch, "--keys drive.count run --config server --set drive.like=newport --script scan.spu");
  CHECK(parameter(findings, "drive.count").at("doubled").at("runs").at(1).at("placement") ==
        "controller");
}

TEST_CASE("explain: bad usage is refused") {
  Scratch scratch;
  const auto refusal = [&scratch](const std::string& option) {
    return scratch.refusal({"explain", option, "spu", "--set=workload.rows=64"});
  };
  CHECK_THAT(refusal("--keys=ssd.chanels"),
             Contains("--keys ssd.chanels: error") && Contains("did you mean 'ssd.channels'"));
  CHECK_THAT(refusal("--keys=pcie.idle_power"),
             Contains("is '0W', which cannot be halved or doubled"));
  CHECK_THAT(refusal("--placements=host,gpu"), Contains("computes only on"));
  CHECK_THAT(refusal("--key=ssd.dies"), Contains("did you mean '--keys'"));
  CHECK_THAT(scratch.refusal({"explain", "spu", "--workload", "spmw"}),
             Contains("did you mean 'spmv'"));
  CHECK_THAT(scratch.refusal({"explain", "--", "spu", "--vcd", "a"}), Contains("--vcd cannot"));
}

}  // namespace nearside::test
