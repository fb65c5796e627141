// SSDs on a switched network.

#include "platform/core/random.hpp"
#include "tests/models/net/bench.hpp"
#include "tests/support/guests.hpp"
#include "tests/support/smartdisk.hpp"

namespace nearside::test {
namespace {

constexpr std::uint64_t flash_page = 4096;

/// Three drives of two packages.
SystemSpec small_ssds(Arguments settings = {}) {
  settings.insert(settings.end(), {"drive.count=3", "ssd.channels=2"});
  return load_system("spu-ethernet", settings);
}

NodeId coproc_at(std::uint32_t index) {
  return {Placement::coproc, index};
}

/// Of all the components of a class.
std::uint64_t bytes_in_class(const NetworkBench& bench, const std::string& group) {
  std::uint64_t total = 0;
  for (const EnergyMonitor* monitor : bench.simulation.monitors()) {
    if (monitor->component().group == group) total += monitor->bytes().value();
  }
  return total;
}

Json on_networked_ssds(const std::string& workload, const Arguments& settings, Arguments more) {
  more.insert(more.end(), {"--config", "spu-ethernet"});
  return Scratch().workload(workload, settings, more);
}

}  // namespace

TEST_CASE("networked SSDs: a coprocessor's pages cross neither a channel nor the network") {
  NetworkBench bench(small_ssds());
  std::uint64_t pages = 0;
  bench.run([&](Context& host) {
    const Stage check{Placement::coproc, [&](const Chunk& chunk) {
                        pages += chunk.node.index == chunk.page % 6 ? 1 : 0;
                        return Step{{}, {}, chunk.size};
                      }};
    host.stream({Terminal::storage(), Bytes(600 * flash_page), {check}, Terminal::storage(6000)});
  });
  CHECK(pages == 600);
  CHECK(bench.bytes("drive2.ssd.channel1.package0.bus") == 2 * (100 * flash_page));
  CHECK(bytes_in_class(bench, "channels") == 0);
  CHECK(bytes_in_class(bench, "links from drives") == 0);
  CHECK(bench.system.flash_counts().value_or(FlashCounts()).pages_programmed == 600);
}

TEST_CASE(
    "networked SSDs: a page stays in its package's buffer while the coprocessor works on it") {
  NetworkBench bench(small_ssds());
  Work slow;
  slow.cycles = 400'000;
  const double time = bench.run([&](Context& host) {
    const Stage stage{Placement::coproc, [&](const Chunk&) { return Step{{}, slow, {}}; }};
    host.stream({Terminal::storage(), Bytes(600 * flash_page), {stage}, {}});
  });
  CHECK(time == near(100 * 1e-3, 0.01));
  CHECK(bench.usage("drive1.ssd.channel0.package0.page_buffer").held_seconds > 0.8 * time);
}

TEST_CASE("networked SSDs: a controller's pages cross its channels alone") {
  NetworkBench bench(small_ssds());
  bench.run([](Context& host) {
    const Stage stage{Placement::drive, [](const Chunk&) { return Step{}; }};
    host.stream({Terminal::storage(), Bytes(600 * flash_page), {stage}, {}});
  });
  CHECK(bench.bytes("drive1.ssd.channel0.link") == 100 * flash_page);
  CHECK(bytes_in_class(bench, "links from drives") == 0);
}

TEST_CASE("networked SSDs: a coprocessor's messages pass its controller and the network") {
  NetworkBench bench(small_ssds({"system.distribution=partial", "ssd.links.enabled=false"}));
  constexpr std::uint64_t size = 1460;
  bench.latency(coproc_at(1), coproc_at(4), size);
  CHECK(bench.bytes("drive1.ssd.channel0.link") == size);
  CHECK(bench.bytes("drive1.ssd.channel1.link") == size);
  CHECK(bytes_in_class(bench, "links from drives") == 0);

  bench.latency(coproc_at(5), coproc_at(0), size);
  CHECK(bench.bytes("drive2.ssd.channel1.link") == size);
  CHECK(bench.bytes("network.drive2.link") == 1538);
  CHECK(bench.system.host_link_bytes() == Bytes(2 * size));
  CHECK(bench.bytes("drive0.ssd.channel0.link") == size);
  CHECK(bench.usage("drive0.ssd.controller.cpu").busy_seconds * 4 == near((5000 + size) / 1e9));
}

TEST_CASE("networked SSDs: the links between packages carry what stays in a drive") {
  NetworkBench bench(small_ssds({"ssd.links.enabled=true"}));
  bench.latency(coproc_at(2), coproc_at(5), 1000);
  CHECK(bench.bytes("drive2.ssd.links.up0") == 1000);
  CHECK(bytes_in_class(bench, "channels") == 0);
}

TEST_CASE("networked SSDs: the host reads at the rate of its link") {
  const Json result = on_networked_ssds(
      "io", {"workload.rw=read", "workload.bs=1m", "workload.iodepth=8", "workload.size=64m"},
      {"--on", "host"});
  // A page and its completion are three frames.
  CHECK(result.at("requests").at("bytes_per_s").get<double>() ==
        near(1.25e9 * flash_page / (flash_page + 64 + (3 * 78.0)), 0.05));
}

TEST_CASE("networked SSDs: any pipeline ends, with the smallest buffers") {
  Random random(5);
  const auto any = [&random](const Arguments& all) { return all[random.below(all.size())]; };
  const Arguments places{"flash", "flash", "host", "controller", "coproc"};
  std::string script = "parallel\n";
  for (int pipeline = 0; pipeline < 60; ++pipeline) {
    script += fmt::format("pipeline {} from ", 1 + random.below(600'000)) + any(places);
    script += " to " + any(places) + "\n";
    for (std::uint64_t stages = random.below(4); stages > 0; --stages) {
      script += any({"coproc_cmd_add", "ssd_ctrl_perform", "host_dram_add"});
      script += " loops 1 passes " + any({"3%", "1", "2.5"}) + "\n";
    }
    script += pipeline % 2 == 0 ? "end\n" : "end\nend\nparallel\n";
  }
  const Json result =
      Scratch().script(script + "disk_flush\nend\n",
                       {"ssd.channels=2", "ssd.page_buffer=8KiB", "ssd.transfer_buffer=8KiB"},
                       {"--config", "spu-ethernet"});
  CHECK(result.at("flash").at("pages_programmed") > 1000);
}

TEST_CASE("networked SSDs: the controllers share what a script gives to the controller") {
  const auto time_on = [](const std::string& drives) {
    return seconds_of(Scratch().script("ssd_ctrl_perform loops 10 instructions 16MB\n",
                                       {"drive.count=" + drives}, {"--config", "spu-ethernet"}));
  };
  CHECK(time_on("1") == near(10 * 4e6 / 4e9));
  CHECK(time_on("4") == near(10 * 1e6 / 4e9));
}

TEST_CASE("networked SSDs: every placement has the answer of a single SSD") {
  for (const auto& [name, size] :
       std::vector<std::pair<std::string, std::string>>{{"kmeans", "points=20000"},
                                                        {"spmv", "rows=3000"},
                                                        {"bfs", "scale=10"},
                                                        {"tpch", "scale=0.005"}}) {
    const Json alone = Scratch().workload(name, {"workload." + size}, {"--on", "host"});
    for (const char* system :
         {"drive.count=1", "drive.groups=[2,3]", "system.distribution=partial"}) {
      INFO(name << " " << system);
      const Json runs =
          on_networked_ssds(name, {"workload." + size, system, "ssd.channels=4"}, {"--compare"})
              .at("runs");
      REQUIRE(runs.size() == 3);
      for (const Json& run : runs) CHECK(run.at("answer_digest") == alone.at("answer_digest"));
    }
  }
}

TEST_CASE("networked SSDs: a compiled program's disks are the drives or the packages") {
  if (!has_guest_compiler()) return;
  const Json comparison = on_networked_ssds("nearest", {"ssd.channels=2"}, {"--compare"});
  CHECK(comparison.at("answers_agree") == true);
  CHECK(comparison.at("runs").at(1).at("cores").at("drive").at("processes") == 4 * 4);  // Cores.
  CHECK(comparison.at("runs").at(2).at("cores").at("coproc").at("processes") == 8);
}

TEST_CASE("networked SSDs: each controller holds a key-value store, beside buffer nodes of disks") {
  const Json result = on_networked_ssds("ycsb", {"buffer.count=2", "buffer.like=nearline"}, {});
  CHECK(result.at("placement") == "drive");
  CHECK(result.at("answer").at("load") == 1000);
  CHECK(figure(result, "drive3.ssd.controller.cpu", "busy_s") > 0);
  CHECK(result.at("equipment").at("buffers").at("count") == 2);
}

TEST_CASE("networked SSDs: the keys of attached SSDs are refused, and errors name the controller") {
  for (const char* setting : {"pcie.bandwidth=1GB/s", "drive.disks=2"})
    CHECK_THAT(refusal_of_system("spu-ethernet", {setting}), Contains("each drive is one SSD"));
  const auto refusal = [](const Arguments& more) {
    return Scratch().refusal(Arguments{"run", "--config", "spu-ethernet"} + more);
  };
  CHECK(on_networked_ssds("knn", {}, {"--on", "controller"}).at("placement") == "drive");
  CHECK_THAT(refusal({"--workload", "spmv", "--on", "drive", "--set", "drive.count=1", "--set",
                      "controller.dram.capacity=8KiB"}),
             Contains("raise controller.dram.capacity"));
}

}  // namespace nearside::test
