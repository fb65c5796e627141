// The critical path, the bottleneck that a result names, and the values that it rests on.

#include <map>

#include "tests/support/systems.hpp"

namespace nearside::test {
namespace {

double time_on_path(const Json& result, const std::string& name) {
  for (const Json& cause : result.at("critical_path")) {
    if (cause.at("name") == name) return cause.at("time_s");
  }
  return 0;
}

/// What makes the bottleneck twice as fast, worked out from the docs and not from `rests_on`.
Arguments twice_as_fast(const Json& result) {
  struct Remedy {
    const char* in_class;
    Arguments doubled;
    Arguments halved;
  };
  static const std::vector<Remedy> remedies{
      {"host cores", {"host.clock"}, {}},
      {"controller cores", {"controller.clock"}, {}},
      {"coprocessor cores", {"coproc.clock"}, {}},
      {"drive cores", {"drive.cpu.clock"}, {}},
      {"host DRAM", {"host.dram.bandwidth"}, {}},
      {"controller DRAM", {"controller.dram.bandwidth"}, {}},
      {"drive DRAM", {"drive.dram.bandwidth"}, {}},
      {"accelerators",
       {"controller.accelerator.bandwidth", "controller.accelerator.peak_rate",
        "controller.accelerator.arithmetic_rate"},
       {}},
      {"PCIe uplink", {"pcie.switch.uplink.bandwidth"}, {}},
      {"PCIe", {"pcie.bandwidth"}, {}},
      {"NAND buses", {"ssd.bus_bandwidth"}, {}},
      {"channels", {"ssd.bus_bandwidth"}, {}},
      {"dies", {}, {"ssd.read_time", "ssd.program_time", "ssd.erase_time"}},
      {"flash planes",
       {},
       {"ssd.read_time", "ssd.partial_read_time", "ssd.slc_program_time", "ssd.program_time",
        "ssd.erase_time"}},
      {"package links", {"ssd.links.bandwidth"}, {"ssd.links.latency"}},
      {"disk mechanisms",
       {"disk.rpm"},
       {"disk.seek.times", "disk.seek.shortest", "disk.seek.average", "disk.seek.longest",
        "disk.seek.head_switch", "disk.seek.write_settle"}},
      {"disk buses", {"disk.bus.bandwidth", "disk.bus.write_bandwidth"}, {}},
      {"disk firmware",
       {},
       {"disk.overhead.read_hit", "disk.overhead.read_miss", "disk.overhead.cached_write",
        "disk.overhead.direct_write", "disk.overhead.read_completion",
        "disk.overhead.write_completion"}},
      {"links",
       {"network.bandwidth", "network.link.bandwidth", "network.host_link.bandwidth",
        "network.uplink.bandwidth"},
       {}},
      {"network latency",
       {},
       {"network.latency", "network.link.latency", "network.switch.latency"}}};
  const std::string named = result.at("limit").at("name") == "network latency"
                                ? "network latency"
                                : bottleneck_class(result);
  for (const Remedy& remedy : remedies) {
    if (named.find(remedy.in_class) != std::string::npos)
      return scaled(result, remedy.doubled, 2) + scaled(result, remedy.halved, 0.5);
  }
  return {};
}

/// Each at a size that takes a few hundredths of a second to simulate.
const std::map<std::string, Arguments>& small_workloads() {
  static const std::map<std::string, Arguments> all{
      {"spmv", {"workload.rows=8000"}},
      {"spmm", {"workload.rows=3000"}},
      {"bfs", {"workload.scale=12"}},
      {"kmeans", {"workload.points=40000", "workload.iterations=2"}},
      {"knn", {}},
      {"canneal", {"workload.elements=4000", "workload.steps=2", "workload.swaps=300"}},
      {"tpch", {"workload.scale=0.01", "workload.query=12"}},
      {"itemsets", {"workload.transactions=2000", "workload.support=0.04"}},
      {"clusters", {"workload.points=10000"}},
      {"fft2d", {"workload.height=256", "workload.width=256"}},
      {"sort", {"workload.size=1MiB"}},
      {"io", {"workload.rw=randread", "workload.iodepth=32", "workload.number_ios=500"}},
      {"ycsb", {"workload.recordcount=200", "workload.operationcount=200"}}};
  return all;
}

void check_doubling_on(const Arguments& systems) {
  Scratch scratch;
  for (const std::string& system : systems) {
    for (const auto& [workload, settings] : small_workloads()) {
      const Arguments command{"--workload", workload};
      const Json comparison =
          run_system(scratch, system, command + Arguments{"--compare"}, settings);
      for (const Json& run : comparison.at("runs")) {
        const Arguments faster = twice_as_fast(run);
        CAPTURE(system, workload, run.at("placement"), run.at("limit"), faster);
        REQUIRE(!faster.empty());
        const Json again = run_system(
            scratch, system, command + Arguments{"--on", run.at("placement")}, settings + faster);
        CHECK(seconds_of(again) < seconds_of(run));
        CHECK((run.at("limit").at("kind") != "saturation" || run.at("utilization") >= 0.75));
      }
    }
  }
}

}  // namespace

TEST_CASE("critical path: that of one page is the terms of its formula") {
  const Json result = Scratch().script("ssd_nand_read loops 1 instructions 4KiB\n");
  CHECK(time_on_path(result, "flash read latency") == near(35e-6));
  CHECK(time_on_path(result, "NAND buses") == near(4096 / 400e6));
  CHECK(time_on_path(result, "controller DRAM") == near(2 * 4096 / 68e9, 1e-4));
  CHECK(time_on_path(result, "PCIe to the host") == near(4096 / 3e9, 1e-4));
  CHECK(time_on_path(result, "host DRAM") == near(4096 / 68e9, 1e-4));
  CHECK(result.at("critical_path").size() == 5);
}

TEST_CASE("critical path: of two branches it takes the longer, however busy the other is") {
  // One of four cores for 4 ms, beside 2.8 ms of PCIe.
  const Json result = Scratch().script(
      "parallel\n  host_dram_add loops 8000 instructions 4000B on 1 core\n"
      "  ssd_nand_read loops 1 instructions 8MiB\nend\n");
  CHECK(time_on_path(result, "host cores") == near(4e-3, 0.01));
  CHECK(figure(result, "pcie.upstream", "utilization") >
        2 * figure(result, "host.cpu", "utilization"));
  CHECK(result.at("bottleneck") == "host.cpu");
  CHECK(result.at("limit").at("kind") == "latency");
  CHECK(deciding_keys(result, "time") == Arguments{"host.cpi.add"});
}

TEST_CASE("bottleneck: a neighbour that costs the first tenant little does not lend it its own") {
  Scratch scratch;
  scratch.write("steps.spu",
                "ssd_nand_loops start 100 0 -1\n  disk_read loops 1 instructions 1MiB\n"
                "  host_dram_add loops 40 instructions 4MiB\nssd_nand_loops end -1 0 -1\n");
  const Arguments reader{"tenants.web.workload=io", "tenants.web.background=true",
                         "tenants.web.set.workload.rw=randread",
                         "tenants.web.set.workload.iodepth=16"};
  const Arguments work{"--script", "steps.spu", "--on", "host"};
  const Json alone = run_system(scratch, "server", work, {});
  for (const std::string pace : {"rate_iops=20000", "iodepth=1"}) {
    const Json shared =
        run_system(scratch, "server", work, reader + Arguments{"tenants.web.set.workload." + pace});
    const double time = shared.at("tenants").at("main").at("time_s");
    REQUIRE(time < 1.1 * alone.at("time_s").get<double>());
    CHECK(shared.at("limit").at("name") == alone.at("limit").at("name"));
    CHECK(shared.at("limit").at("share") > 0.9 * alone.at("limit").at("share").get<double>());
  }
}

TEST_CASE("bottleneck: with nothing near saturation it is where the waiting is") {
  Scratch scratch;
  const Arguments reads{"workload.rw=randread", "workload.iodepth=8"};
  const Json shallow = run_system(scratch, "csd-array", {"--workload", "io"}, reads);
  CHECK(shallow.at("limit").at("name") == "partial read latency");
  CHECK(bottleneck_class(shallow) == "flash planes");
  CHECK(shallow.at("limit").at("busy_units") < 8);

  const Json paced = run_system(scratch, "csd-array", {"--workload", "io"},
                                reads + Arguments{"workload.rate_iops=1000"});
  CHECK(paced.at("limit").at("name") == "the load's own pace");

  const Json far = run_system(scratch, "midas", {"--workload", "io"},
                              {"network.latency=100ms", "workload.number_ios=50"});
  CHECK(far.at("limit").at("name") == "network latency");
  CHECK(deciding_keys(far, "time") == Arguments{"network.latency"});

  // The sums of all coprocessors go round a ring, whose length grows with them.
  const Json ring =
      scratch.workload("itemsets", {"ssd.channels=128", "workload.transactions=4000"});
  CHECK(ring.at("limit").at("kind") == "barrier");
  CHECK(bottleneck_class(ring) == "package links");
}

TEST_CASE("bottleneck: a buffer is named if more of it helps, and not behind a slow stage") {
  Scratch scratch;
  const auto scan = [&scratch](const std::string& work, const std::string& buffer) {
    return scratch.script("kernel_add loops " + work + "\n", {"ssd.compute_buffer=" + buffer},
                          {"--on", "controller"});
  };
  const Json starved = scan("1 instructions 4MiB", "16KiB");
  CHECK(starved.at("limit").at("kind") == "buffer");
  CHECK(seconds_of(scan("1 instructions 4MiB", "32KiB")) < 0.6 * seconds_of(starved));

  const Json one_thread = scratch.workload(
      "kmeans", {"workload.threads=1", "ssd.compute_buffer=64KiB", "workload.iterations=0"},
      {"--on", "controller"});
  CHECK(one_thread.at("bottleneck") == "ssd.controller.cpu");
}

TEST_CASE("bottleneck: doubling it shortens every workload on every system of SSDs") {
  check_doubling_on({"spu", "spu-ethernet", "host-ssd", "server", "csd-array", "newport"});
}

TEST_CASE("bottleneck: doubling it shortens every workload on every system of disks") {
  check_doubling_on(
      {"host-disk", "smartdisk", "midas", "kinetic", "oed", "server-sata", "server-sas-remote"});
}

TEST_CASE("rests on: a key's share is how far the result follows a small change of it") {
  Scratch scratch;
  const std::vector<std::pair<std::string, Arguments>> runs{
      {"spu", {"--workload", "kmeans", "--on", "host"}},
      {"spu", {"--workload", "spmv", "--on", "coproc"}},
      {"spu", {"--workload", "bfs", "--on", "host", "--calibration", "spu-thesis"}},
      {"csd-array", {"--workload", "tpch", "--on", "drive"}},
      {"kinetic", {"--workload", "kvbench", "--set", "workload.value_size=1KB"}}};
  for (const auto& [system, command] : runs) {
    const Json result = run_system(scratch, system, command);
    REQUIRE(result.at("rests_on").size() >= 2);
    for (const Json& entry : result.at("rests_on")) {
      const std::string key = entry.at("key");
      CAPTURE(system, command, entry);
      CHECK(entry.at("source") == result.at("sources").at(key));
      constexpr double step = 1.02;
      const Json changed =
          run_system(scratch, system, command + with_settings({}, scaled(result, {key}, step)));
      const char* field = entry.at("decides") == "time" ? "time_s" : "energy_j";
      const double ratio = changed.at(field).get<double>() / result.at(field).get<double>();
      CHECK(std::abs(std::log(ratio) / std::log(step)) ==
            Approx(entry.at("share").get<double>()).margin(0.1));
    }
  }
}

TEST_CASE("rests on: the table, the JSON and the report name the same keys") {
  Scratch scratch;
  const Outcome outcome = scratch.nearside({"oed", "--workload", "sort", "--calibration",
                                            "oed-paper", "--compare", "--set", "workload.size=1MiB",
                                            "--json", "run.json", "--report", "run.html"});
  REQUIRE(outcome.status == 0);
  const Json comparison = Json::parse(scratch.read("run.json"));
  CHECK_THAT(Json(deciding_keys(comparison, "time")).dump(), Contains("overhead.sort"));
  const std::size_t begin = outcome.out.find("Rests on ");
  REQUIRE(begin != std::string::npos);
  const std::string line = outcome.out.substr(begin, outcome.out.find('\n', begin) - begin);
  for (const Json& entry : comparison.at("rests_on")) {
    std::string source = entry.at("source");
    if (source == "paper") source += ": " + entry.at("paper").get<std::string>();
    CHECK_THAT(line, Contains(entry.at("key").get<std::string>()) && Contains("(" + source + ")"));
  }
  const bool is_in_report = scratch.read("run.html").find(line) != std::string::npos;
  CHECK(is_in_report);
}

}  // namespace nearside::test
