#include "tests/support/support.hpp"

namespace nearside::test {
namespace {

constexpr const char* small = " --set workload.rows=500";
/// Days of work, yet well within the longest simulated time, past which a run is soon stopped.
constexpr const char* endless =
    "ssd_nand_loops start 1e9 1 -1\nssd_nand_read loops 1 instructions 1MB\nssd_loops_end\n";

}  // namespace

TEST_CASE("command line: the comparison table") {
  const Outcome outcome = Scratch().shell(std::string("nearside spu --compare") + small);
  CHECK(outcome.status == 0);
  CHECK(outcome.err.empty());
  CHECK_THAT(outcome.out, Contains("Time") && Contains("Energy saving") && Contains("Over PCIe") &&
                              Contains("Speed-up") && Contains("1.00x") &&
                              Contains("\n  controller ") && Contains("PCIe to the host") &&
                              Contains("All 3 placements computed the same vector"));
}

TEST_CASE("command line: a comparison holds the single runs, and repeats byte for byte") {
  Scratch scratch;
  const std::string command = std::string("nearside spu --json - --compare") + small;
  const std::string text = scratch.shell(command).out;
  CHECK((scratch.shell(command).out == text));
  CHECK((scratch.shell(command + " --seed 2").out != text));
  const Json runs = Json::parse(text).at("runs");
  CHECK(runs.at(1) == scratch.spu({"--set", "workload.rows=500", "--on", "controller"}));
  CHECK(runs.at(2) == scratch.spu({"--set", "workload.rows=500"}));
  CHECK(runs.at(0).at("config").at("workload").at("rows") == 500);
  CHECK(runs.at(0).at("sources").at("workload.rows") == "user");
  CHECK(runs.at(0).at("sources").at("ssd.read_time") == "datasheet");
}

TEST_CASE("command line: a comparison writes a trace for each placement that there is") {
  Scratch scratch;
  scratch.spu({"--compare", "--set", "workload.rows=500", "--set", "coproc.enabled=false", "--vcd",
               "w.vcd", "--latency", "l.csv", "--output", "y.mtx"});
  CHECK(scratch.files() == Arguments{"l.controller.csv", "l.host.csv", "w.controller.gtkw",
                                     "w.controller.vcd", "w.host.gtkw", "w.host.vcd", "y.mtx"});
  CHECK_THAT(scratch.read("l.controller.csv"), Contains("\nssd.controller,read,0,4096,"));
  CHECK_THAT(scratch.read("y.mtx"), Contains("\n500 1\n"));
}

TEST_CASE("command line: a file adds to a scenario's system, and run needs a whole one") {
  Scratch scratch;
  scratch.write("part.toml", "ssd.channels = 2\nworkload.rows = 100");
  scratch.write("whole.toml", "extends = ['spu', 'part.toml']");
  const Outcome whole = scratch.shell("nearside run --config whole.toml --workload spmv --json -");
  CHECK(Json::parse(whole.out) == scratch.spu({"--config", "part.toml"}));
  CHECK_THAT(scratch.shell("nearside run --config part.toml --workload spmv").err,
             Contains("extends = \"spu\""));
}

TEST_CASE("command line: bad input gives status 2, a place and a cause, and no file") {
  Scratch scratch;
  scratch.write("open.spu", "ssd_nand_loops start 2 1 -1\nssd_nand_read loops 1 instructions 1\n");
  scratch.write("endless.spu", endless);
  scratch.write("cut.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 1\n");
  scratch.write("bad.toml", "[ssd]\nchanels = 4\n");
  const Arguments before = scratch.files();
  const std::vector<std::array<std::string, 3>> cases{
      {"--set ssd.chanels=4", "--set ssd.chanels=4", "did you mean 'ssd.channels'"},
      {"--config bad.toml", "bad.toml:2:1", "unknown key"},
      {"--set ssd.read_time=25", "ssd.read_time", "no unit"},
      {"--set ssd.read_time=25MHz", "ssd.read_time", "wrong unit"},
      {"--set ssd.channels=0", "ssd.channels", "from 1 to"},
      {"--set ssd.page_buffer=1KiB", "--set ssd.page_buffer", "too small for one page"},
      {"--set ssd.channels=1024 --set ssd.packages=64", "--set ssd.channels", "limits"},
      {"--set controller.dram.capacity=1KiB", "controller's DRAM", "holds only 1 KiB"},
      {"--set workload.rows=3", "--set workload.rows", "more than the 3 columns"},
      {"--set script.size=1", "script.size", "no script"},
      {"--script open.spu", "open.spu:1:1", "never closed"},
      {"--script endless.spu --compare", "endless.spu", "kernel_add"},
      {"--input cut.mtx", "cut.mtx:3", "truncated"},
      {"--input absent.mtx", "absent.mtx", "No such file"},
      {"--script endless.spu --vcd nowhere/run.vcd", "nowhere/run.vcd", "cannot write"},
      {"--script endless.spu --latency .", ".: ", "directory"},
      {"--script endless.spu --vcd endless.spu", "--vcd", "overwrite an input"},
      {"--script endless.spu --vcd ./out.json", "--vcd", "another output"},
      {"--vcd a --vcd-filter pci --compare", "--vcd-filter pci", "no component"},
      {"--vcd a --vcd-window 2ms..1ms", "--vcd-window", "must end after"},
      {"--perfetto a --perfetto-filter pci", "--perfetto-filter pci", "no component"},
      {"--perfetto a --perfetto-window 2ms", "--perfetto-window 2ms", "FROM..TO"},
      {"--perfetto a --perfetto-limit 3ms", "--perfetto-limit 3ms", "wrong unit"},
      {"--perfetto a --perfetto-limit 0B", "--perfetto-limit 0B", "from 1KB"},
      {"--perfetto-limit 1MB", "--perfetto-limit", "needs --perfetto"},
      {"--vcd a.vcd --perfetto a.gtkw", "--perfetto a.gtkw", "another output"},
      {"--on dpu", "--on dpu", "host, controller or coproc"},
      {"--workload smpv", "--workload smpv", "spmv"},
      {"--seed -1", "--seed", "whole number"},
      {"--comapre", "--comapre", "'--compare'"},
      {"--vcd --compare", "--vcd", "missing"},
      {"cut.mtx", "cut.mtx", "--input"},
  };
  for (const auto& bad : cases) {
    INFO(bad[0]);
    const Outcome outcome = scratch.shell("timeout 20 nearside spu --json out.json " + bad[0]);
    CHECK(outcome.status == 2);
    CHECK(outcome.out.empty());
    CHECK_THAT(outcome.err, Contains(bad[1]) && Contains(bad[2]));
    CHECK(scratch.files() == before);
  }
}

TEST_CASE("command line: --check simulates nothing and writes nothing") {
  Scratch scratch;
  scratch.write("endless.spu", std::string("param size = 2 * 4KiB\n") + endless);
  const Outcome outcome =
      scratch.shell("timeout 20 nearside spu --script endless.spu --check --json r.json");
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.out, Contains("script.size = 8KiB"));
  CHECK(scratch.files() == Arguments{"endless.spu"});
}

TEST_CASE("command line: a run that fails or is stopped leaves the old files") {
  Scratch scratch;
  scratch.write(
      "ages.spu",
      "ssd_nand_read loops 1 instructions 9MB\nhost_dram_add loops 1e15 instructions 1GB\n");
  scratch.write("endless.spu", endless);
  scratch.write("run.vcd", "old");
  const Arguments before = scratch.files();
  const Outcome failed =
      scratch.shell("nearside spu --script ages.spu --vcd run.vcd --json r.json");
  CHECK(failed.status == 1);
  CHECK_THAT(failed.err, Contains("100 days"));
  CHECK(scratch
            .shell("nearside spu --script endless.spu --vcd run.vcd & "
                   "until compgen -G '.nearside-*' || ! kill -0 $!; do sleep 0.05; done; "
                   "sleep 0.1; kill $!; wait $!")
            .status == 143);
  const Outcome full =
      scratch.shell(std::string("nearside spu --vcd run.vcd --json /dev/full") + small);
  CHECK(full.status == 1);
  CHECK_THAT(full.err, Contains("No space"));
  CHECK(scratch.files() == before);
  CHECK(scratch.read("run.vcd") == "old");
}

TEST_CASE("command line: a long run shows progress, but only on a terminal") {
  Scratch scratch;
  if (scratch.shell("script -qec true /dev/null </dev/null").status != 0) {
    WARN("SKIPPED: this machine cannot open a pseudo-terminal");
    return;
  }
  scratch.write("endless.spu", endless);
  const Outcome outcome = scratch.shell(
      "nearside spu --script endless.spu 2>plain & "
      "script -qfc 'echo $$ >pid; exec nearside spu --script endless.spu' terminal </dev/null "
      ">/dev/null & "
      "for _ in $(seq 600); do grep -qs 'simulated,' terminal && break; sleep 0.1; done; "
      "sleep 0.3; kill %1 $(cat pid); wait");
  CHECK(outcome.status == 0);
  CHECK_THAT(scratch.read("terminal"), Contains("s simulated, 0% of the pages"));
  CHECK(scratch.read("plain") == "nearside: stopped by SIGTERM.\n");
}

TEST_CASE("front end: list has each preset under what it is") {
  const std::string list = Scratch().nearside({"list"}).out;
  for (const auto& [preset, heading] : {std::pair{"server", "Host presets"},
                                        {"r420", "Host presets"},
                                        {"970pro", "Device presets"},
                                        {"ethernet-10g", "Network presets"},
                                        {"server-sas", "System presets"}}) {
    const std::size_t row = list.find(fmt::format("\n  {} ", preset));
    const std::size_t top = list.rfind("\n\n", row) + 2;
    CHECK(list.substr(top, list.find(':', top) - top) == heading);
  }
}

TEST_CASE("front end: describe gives a workload's own overhead, and names those who change it") {
  const std::string text = Scratch().nearside({"describe", "knn"}).out;
  CHECK_THAT(text, Contains("\noverhead.knn = 0 ") && Contains(" preset sets it to 18."));
}

TEST_CASE("front end: list, describe and help") {
  Scratch scratch;
  CHECK_THAT(scratch.nearside({"list"}).out,
             Contains("nand-mlc") && Contains("spmv") && Contains("coproc"));
  CHECK_THAT(scratch.nearside({"describe", "spu"}).out,
             Contains("ssd.read_time = 35us  [datasheet: Micron") &&
                 Contains("ssd.page_buffer = auto  [assumed]"));
  CHECK_THAT(scratch.nearside({"describe", "pcie.bandwidth"}).out, Contains("24Gb/s"));
  CHECK_THAT(scratch.nearside({"describe", "pcie"}).out,
             Contains("pcie.bandwidth") && Contains("pcie.switch.latency") && !Contains("ssd."));
  CHECK_THAT(scratch.nearside({"describe", "spmv"}).out, Contains("workload.layout = csr-a"));
  CHECK_THAT(scratch.nearside({"describe", "script"}).out, Contains("ssd_loops_end"));
  CHECK_THAT(scratch.nearside({"describe", "spvm"}).err, Contains("did you mean 'spmv'"));
  CHECK_THAT(scratch.nearside({"--help"}).out, Contains("Examples:"));
  CHECK_THAT(scratch.nearside({"run", "--help"}).out,
             Contains("Examples:") && Contains("--vcd-window"));
  CHECK(scratch.nearside({"sup"}).status == 2);
  CHECK(scratch.nearside({}).status == 2);
}

}  // namespace nearside::test
