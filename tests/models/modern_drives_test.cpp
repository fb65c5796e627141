// The accelerator, the PCIe switch, arrays of SSDs that compute, and the presets made of them.

#include "tests/models/net/bench.hpp"
#include "tests/support/io_run.hpp"
#include "tests/support/systems.hpp"

namespace nearside::test {
namespace {

constexpr std::uint64_t tlc_page = 16384;
constexpr double smartssd_link = 2.846e9;
constexpr double smartssd_inner_link = 2.78 * (1 << 30);
constexpr double gen4_uplink = 28.8e9;
constexpr double scan_size = 64 << 20;

/// A scan takes this long at its full rate, and a few flash reads more to start and to finish.
void check_scan_time(const Json& run, double at_full_rate) {
  CHECK(seconds_of(run) > at_full_rate);
  CHECK(seconds_of(run) < (at_full_rate * 1.01) + 400e-6);
}

/// On the host and in the drives, a scan of which nothing is kept.
Json compare_scans(const std::string& system, double operations_a_word,
                   const Arguments& settings = {}) {
  Scratch scratch;
  scratch.write("scan.spu", fmt::format("pipeline {}\n  kernel_perform loops {} passes 0\nend\n",
                                        scan_size, operations_a_word));
  return run_system(scratch, system, {"--script", "scan.spu", "--compare"}, settings).at("runs");
}

double offload_gain(const Json& runs) {
  return seconds_of(runs.at(0)) / seconds_of(runs.at(1));
}

}  // namespace

TEST_CASE("accelerator: with many operations, its time is their number over its peak rate") {
  const std::string accelerator = "ssd.controller.accelerator";
  const double scanned_words = scan_size / 4;
  const Json tests = compare_scans("smartssd", 1e4).at(1);
  CHECK(figure(tests, accelerator, "busy_s") == near(1e4 * scanned_words / 1.18e12, 1e-6));
  CHECK(deciding_keys(tests, "time") == Arguments{"controller.accelerator.peak_rate"});

  Scratch scratch;
  scratch.write("sums.spu", fmt::format("kernel_mult loops 1000 instructions {}\n", scan_size));
  CHECK(figure(run_system(scratch, "smartssd", {"--script", "sums.spu"}), accelerator, "busy_s") ==
        near(1000 * scanned_words / 50e9, 1e-6));
}

TEST_CASE("accelerator: with few operations, its time is the bytes over its bandwidth") {
  const Arguments settings{"controller.accelerator.bandwidth=1GB/s"};
  for (const double operations : {1, 500}) {
    const Json offloaded = compare_scans("smartssd", operations, settings).at(1);
    const std::string accelerator = "ssd.controller.accelerator";
    CHECK(offloaded.at("bottleneck") == accelerator);
    CHECK(figure(offloaded, accelerator, "busy_s") == near(scan_size / 1e9));
    check_scan_time(offloaded, scan_size / 1e9);
    CHECK(figure(offloaded, accelerator, "active_j") + figure(offloaded, accelerator, "idle_j") ==
          near((10 * seconds_of(offloaded)) + (5 * scan_size / 1e9)));
    CHECK(figure(offloaded, "ssd.controller.cpu", "bytes") == 0);
  }
}

TEST_CASE("accelerator: each type has its rate, and matrix units theirs") {
  Scratch scratch;
  const auto seconds = [&scratch](const std::string& costs, const Arguments& settings = {}) {
    scratch.write("k.spu", "on gpu\n  node computes on 8MB of " + costs + "\nend\n");
    scratch.write("gpu.toml", "extends = 'server'\nnodes.gpu.like = 'gpu'\n");
    return class_total(run_system(scratch, "gpu.toml", {"--script", "k.spu"}, settings),
                       "gpu: node accelerators", "busy_s");
  };
  // The A100's data sheet, in operations a second.
  CHECK(seconds("float32 with 1e4 adds") == near(2e10 / 19.5e12, 1e-6));
  CHECK(seconds("float64 with 1e4 adds, vectorised") == near(1e10 / 9.7e12, 1e-6));
  CHECK(seconds("float64 with 1e4 adds, as a matrix product") == near(1e10 / 19.5e12, 1e-6));
  CHECK(seconds("float16 with 1e4 adds, as a matrix product") == near(4e10 / 312e12, 1e-6));
  CHECK(seconds("int8 with 1e4 adds, as a matrix product") == near(8e10 / 624e12, 1e-6));
  // It has no matrix units for this type.
  CHECK(seconds("int64 with 1e4 adds, as a matrix product") == near(1e10 / 4.9e12, 1e-6));
  CHECK(seconds("float64 with 1e4 adds", {"nodes.gpu.accelerator.peak_rate=1e12"}) == near(0.01));
  CHECK(seconds("float64 with 1e4 adds", {"nodes.gpu.accelerator.rate.float64=auto",
                                          "nodes.gpu.accelerator.arithmetic_rate=1e11"}) ==
        near(0.1));
}

TEST_CASE("accelerator: random accesses beyond its cache are bound by its memory") {
  Scratch scratch;
  const auto run = [&scratch](const std::string& working_set, const Arguments& settings) {
    scratch.write("k.spu", fmt::format("controller computes on 4MB of int32 with 2 random accesses "
                                       "in {}\n",
                                       working_set));
    return run_system(scratch, "smartssd", {"--script", "k.spu"},
                      settings + Arguments{"controller.accelerator.latency=0s"});
  };
  CHECK(seconds_of(run("8MiB", {})) == near(4e6 / 19.2e9, 1e-6));
  // Three quarters of 2 million miss.
  const Json probes = run("32MiB", {});
  CHECK(seconds_of(probes) == near(1.5e6 / 130e6, 1e-6));
  CHECK(deciding_keys(probes, "time") == Arguments{"controller.accelerator.random_rate"});
  CHECK(seconds_of(run("32MiB", {"controller.accelerator.random_rate=1e12"})) ==
        near((4e6 + (1.5e6 * 64)) / 19.2e9, 1e-6));
}

TEST_CASE("inner link: it bounds the controller's reads and writes, each way, and not the host's") {
  Scratch scratch;
  const auto seconds = [&scratch](const std::string& body, const std::string& placement,
                                  const Arguments& settings) {
    scratch.write("k.spu", "on every node\n" + body + "\nend\n");
    const Arguments steady{"ssd.read_variation=0", "ssd.program_variation=0", "ssd.read_retries=0",
                           "ssd.queues.jitter=0"};
    return seconds_of(run_system(scratch, "newport", {"--script", "k.spu", "--on", placement},
                                 steady + settings));
  };
  const Arguments link{"ssd.inner_link.read_bandwidth=200MB/s",
                       "ssd.inner_link.write_bandwidth=100MB/s"};
  const std::string read = "node_read loops 1 instructions 16MiB\n";
  const std::string write = "node_write loops 1 instructions 16MiB\n";
  constexpr double size = 16 << 20;
  CHECK(seconds(read, "controller", link) == near(size / 200e6, 0.01));
  CHECK(seconds(write, "controller", link) == near(size / 100e6, 0.01));
  CHECK(seconds("parallel\n" + read + write + "end", "controller", link) ==
        near(size / 100e6, 0.01));
  CHECK(seconds(read + write, "host", link) == seconds(read + write, "host", {}));

  const std::string requests =
      "disk_read loops 10 instructions 4KiB\ndisk_write loops 5 instructions 4KiB";
  CHECK(seconds(requests, "controller", {"ssd.inner_link.latency=1ms"}) -
            seconds(requests, "controller", {}) ==
        near(15e-3, 1e-6));
}

TEST_CASE("uncore: it draws its power until no core has worked for its delay") {
  Scratch scratch;
  // Three bursts of 1 ms, with pauses of 2 and 10 ms between them.
  const std::string burst = "host computes on 4B of int32 with 1e6 adds on 1 core\n";
  scratch.write("k.spu", burst + "wait 2ms\n" + burst + "wait 10ms\n" + burst);
  const auto joules = [&scratch](const std::string& delay) {
    const Json run = run_system(scratch, "host-ssd", {"--script", "k.spu"},
                                {"host.clock=1GHz", "host.cpi.add=1", "host.uncore.power=20W",
                                 "host.uncore.sleep_delay=" + delay});
    CHECK(seconds_of(run) == near(15e-3));
    return figure(run, "host.uncore", "active_j");
  };
  CHECK(joules("0s") == near(20 * 3e-3));
  CHECK(joules("3ms") == near(20 * (3e-3 + 2e-3 + 3e-3)));
  CHECK(joules("1s") == near(20 * 15e-3));
}

TEST_CASE("modern presets: the server's watts are those of its SPECpower curve") {
  Scratch scratch;
  const std::string script = source_folder() / "configs/scripts/server-load.spu";
  // Means of the three results for the ProLiant DL325 Gen10 with an EPYC 7702P.
  for (const auto& [load, watts] : {std::pair{0, 76.2}, {10, 112.0}, {40, 164.3}, {100, 228.3}}) {
    const Json run =
        run_system(scratch, "server", {"--script", script}, {fmt::format("script.load={}%", load)});
    CHECK(run.at("energy_j").get<double>() / seconds_of(run) == near(watts, 0.1));
  }
}

TEST_CASE("modern presets: a node that is like the server draws what the server does") {
  Scratch scratch;
  scratch.write("two.toml", "extends = 'server'\nnodes.other.like = 'server'\n");
  scratch.write("k.spu", "on every node\nnode computes on 4KB of int32 with 1e6 adds\nend\n");
  const Json runs = run_system(scratch, "two.toml", {"--script", "k.spu", "--compare"}).at("runs");
  const Json& on_node = runs.at(1);
  REQUIRE(on_node.at("placement") == "other");
  CHECK(seconds_of(on_node) == near(seconds_of(runs.at(0))));
  CHECK(on_node.at("energy_j").get<double>() == near(runs.at(0).at("energy_j")));
}

TEST_CASE("modern presets: an Adam update's time grows in proportion, in one round or in several") {
  Scratch scratch;
  const std::string script = source_folder() / "configs/scripts/adam-update-overlapped.spu";
  const auto seconds = [&](const Arguments& settings) {
    return seconds_of(run_system(scratch, "smart-infinity", {"--script", script, "--on", "drive"},
                                 settings + Arguments{"drive.count=2"}));
  };
  const double one = seconds({"script.parameters=8e6"});
  CHECK(seconds({"script.parameters=2.4e7", "script.largest_group=4e6"}) == near(3 * one, 0.02));
  // Longer transfers spread their latency over more bytes.
  CHECK(seconds({"script.parameters=2.4e7"}) == near(3 * one, 0.03));
}

TEST_CASE("accelerator: its latency is paid once by work that overlaps, and cycles need a core") {
  NetworkBench bench(load_system("smartssd", {"controller.accelerator.bandwidth=1GB/s",
                                              "controller.accelerator.latency=1ms"}));
  Work pass;
  pass.operations[Operation::add] = 1e6;
  pass.scanned = Bytes(100'000);
  Work compiled = pass;
  compiled.operations[Operation::add] = 0;
  compiled.cycles = 7000;
  compiled.parallelism = 1;
  const double time = bench.run([&](Context& host) {
    host.on({Placement::controller, 0}, [&](Context& controller) {
      const Context::Task task = [&pass](Context& context) { context.compute(pass); };
      controller.parallel({task, task, task});
      controller.compute(compiled);
    });
  });
  CHECK(time == near((3 * 100e-6) + 1e-3 + 7e-6));
}

TEST_CASE("PCIe switch: reads take the slower of the drives' links together and the uplink") {
  for (const int drives : {1, 4, 16}) {
    CAPTURE(drives);
    const Json runs = compare_scans("csd-array", 1, {fmt::format("drive.count={}", drives)});
    check_scan_time(runs.at(0), scan_size / std::min(drives * smartssd_link, gen4_uplink));
    CHECK(figure(runs.at(0), "pcie_switch.upstream", "bytes") == near(scan_size, 0.01));
    CHECK(class_total(runs.at(0), "PCIe switch", "idle_j") == near(36 * seconds_of(runs.at(0))));
    check_scan_time(runs.at(1), scan_size / (drives * smartssd_inner_link));
    CHECK(figure(runs.at(1), "pcie_switch.upstream", "bytes") == 0);
  }
}

TEST_CASE("PCIe switch: a message between drives goes up to the host and down again") {
  NetworkBench bench(load_system("csd-array", {"drive.count=3", "pcie.switch.latency=10us"}));
  constexpr std::uint64_t size = 9000;
  const double time = bench.run([](Context& host) {
    host.on(drive_at(0), [](Context& drive) { drive.transfer(drive_at(2), Bytes(size)); });
  });
  const double leg =
      10e-6 + (size * (1 / 19.2e9 + 1 / smartssd_link + 1 / gen4_uplink + 1 / 460.8e9));
  CHECK(time == near(2 * leg, 1e-5));
  for (const char* link :
       {"pcie0.upstream", "pcie_switch.upstream", "pcie_switch.downstream", "pcie2.downstream"})
    CHECK(bench.bytes(link) == size);
  for (const char* link : {"pcie0.downstream", "pcie1.upstream", "pcie1.downstream"})
    CHECK(bench.bytes(link) == 0);
}

TEST_CASE("SSD arrays: only another drive's pages cross the links") {
  NetworkBench bench(load_system("csd-array", {"drive.count=4", "ssd.queues.command_size=0B",
                                               "ssd.queues.completion_size=0B"}));
  bench.run([](Context& host) {
    host.on(drive_at(1), [](Context& drive) { issue(drive, {Access::read, 0, Bytes(8 << 14)}); });
  });
  CHECK(bench.bytes("pcie1.upstream") == 0);
  CHECK(bench.bytes("pcie3.upstream") == 2 * tlc_page);
  CHECK(bench.bytes("pcie1.downstream") == 6 * tlc_page);
}

TEST_CASE("SSD arrays: the cores of all drives share a kernel, with or without a switch") {
  for (const char* system : {"newport", "csd-array"}) {
    const Json runs = compare_scans(system, 40, {"drive.like=newport", "drive.count=5"});
    CHECK(runs.at(1).at("placement") == "drive");
    check_scan_time(runs.at(1), scan_size / 4 * 40 / (5 * 4 * 1e9));
  }
}

TEST_CASE("SSD arrays: every placement has the answer of a single drive") {
  for (const auto& [workload, size] : {std::pair{"spmv", "workload.rows=3000"},
                                       {"kmeans", "workload.iterations=2"},
                                       {"bfs", "workload.scale=10"},
                                       {"tpch", "workload.scale=0.003"},
                                       {"sort", "workload.size=256KiB"}}) {
    CAPTURE(workload);
    Scratch scratch;
    const Arguments command{"--workload", workload, "--set", size};
    const Json alone = run_system(scratch, "server", command + Arguments{"--on", "host"});
    const Json runs = run_system(scratch, "csd-array", command + Arguments{"--compare"},
                                 {"drive.count=3", "coproc.enabled=true", "ssd.page_buffer=1MiB"})
                          .at("runs");
    CHECK(runs.at(1).at("placement") == "drive");
    for (const Json& run : runs) check_same_rows(run.at("answer"), alone.at("answer"), 1e-12);
  }
}

TEST_CASE("modern presets: their gains are those of real drives, and offloading can lose") {
  Scratch scratch;
  const auto gain = [&scratch](const std::string& system, const Arguments& settings) {
    const std::string script = source_folder() / "configs/scripts/filter.spu";
    return offload_gain(run_system(scratch, system, {"--script", script, "--compare"},
                                   settings + Arguments{"script.size=128MiB"})
                            .at("runs"));
  };
  for (const double found :
       {gain("server", {"drive.like=newport"}), gain("csd-array", {}),
        gain("csd-array", {"drive.like=newport"}), gain("csd-array", {"drive.like=pcie4-tlc"})}) {
    CHECK(found > 1.2);
    CHECK(found < 8);
  }
  CHECK(gain("server", {"drive.like=smartssd"}) == near(smartssd_inner_link / smartssd_link, 0.02));
  // Four cores at a cycle an operation, against 16 that are six times as fast.
  CHECK(offload_gain(compare_scans(
            "server", 200, {"drive.like=newport", "host.io.engine=none", "host.cpi.other=0.5"})) ==
        near(1.0 / 24, 0.01));
}

TEST_CASE("modern presets: drive.like replaces the drive, and what the user sets stays") {
  Scratch scratch;
  scratch.write("my drive.toml", "extends = \"newport\"\n[controller]\ncores = 7\n");
  const SystemSpec spec = load_system(
      "csd-array", {"drive.like=" + scratch.path("my drive.toml"), "controller.clock=2GHz"});
  CHECK(spec.controller.processor.cores == 7);
  CHECK(spec.controller.processor.clock.value() == 2e9);
  CHECK(spec.ssd.geometry.channels == 16);
  CHECK(!spec.accelerator.enabled);
  CHECK(spec.host.processor.cores == 16);
  CHECK(!load_system("smartssd", {"drive.like=970pro"}).accelerator.enabled);
}

TEST_CASE("modern presets: bad settings are refused with their cause") {
  CHECK_THAT(refusal_of_system("csd-array", {"drive.like=newprot"}),
             Contains("--set drive.like=newprot") && Contains("'newport'"));
  CHECK_THAT(refusal_of_system("server", {"drive.like=nearline"}), Contains("describes no SSD"));
  CHECK_THAT(refusal_of_system("newport", {"controller.accelerator.bandwidth=1GB/s"}),
             Contains("no accelerator"));
  CHECK_THAT(refusal_of_system("server", {"pcie.switch.latency=1us"}),
             Contains("straight to the host"));
}

TEST_CASE("parity does not stall a light write load at the end of a superblock") {
  Scratch scratch;
  const auto mean_latency = [&](const char* size) {
    return request_figure(run_io(scratch, "d7-p5520", {"rw=write", "bs=16k", size}), "mean_s");
  };
  CHECK(mean_latency("size=3g") == near(mean_latency("size=256m"), 0.02));
}

}  // namespace nearside::test
