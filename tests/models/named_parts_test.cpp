// Systems of named parts, against the short form and against counts of bytes.

#include <numeric>
#include <set>

#include "platform/api/volume.hpp"
#include "platform/core/random.hpp"
#include "tests/support/guests.hpp"
#include "tests/support/systems.hpp"

namespace nearside::test {
namespace {

constexpr const char* mixed_system = R"(extends = ["server", "ethernet-100g"]
[switches.bay]
like = "pcie4-switch"
[drives.smart]
like = "newport"
count = 4
attach = "bay"
chunk_size = "128KiB"
ssd.channels = 4
[drives.fast]
like = "pcie4-tlc"
count = 2
[drives.shelf]
like = "nearline"
count = 3
attach = "network"
[nodes.dpu]
like = "dpu"
attach = "bay"
)";

constexpr double scanned = 8 << 20;

struct Mixed : Scratch {
  Mixed() { write("mixed.toml", mixed_system); }

  Json run(const Arguments& more, const Arguments& settings = {}) {
    return run_system(*this, "mixed.toml", more, settings);
  }
  Json scan(const std::string& place, const Arguments& settings = {},
            const std::string& data = "smart") {
    return run({"--workload", "io", "--on", place, "--data", data},
               settings + Arguments{"workload.rw=read", "workload.bs=128k", "workload.size=8m"});
  }
  std::string refuse(const Arguments& settings, const Arguments& more = {}) {
    return refusal(with_settings({"run", "--config", "mixed.toml", "--workload", "knn"}, settings) +
                   more);
  }
};

double bytes_of_class(const Json& result, const std::string& name) {
  double bytes = 0;
  for (const Json& component : result.at("components"))
    bytes += component.at("class") == name ? component.at("bytes").get<double>() : 0;
  return bytes;
}

}  // namespace

TEST_CASE(
    "volume: a page is nearest to the drive with its first byte, and turns go round the nodes") {
  Random random(7);
  for (int round = 0; round < 200; ++round) {
    const auto drives = static_cast<std::uint32_t>(1 + random.below(6));
    const auto nodes = static_cast<std::uint32_t>(drives * (1 + random.below(3)));
    const Volume volume{{drives, Bytes(512 * (8 + random.below(60)))}, Bytes(4096)};
    std::set<std::uint64_t> dealt;
    for (std::uint64_t index = 0; index < 300; ++index) {
      REQUIRE(volume.nearest(index, nodes) % drives ==
              index * 4096 / volume.stripes.chunk.value() % drives);
      REQUIRE(volume.nearest(volume.dealt(index), nodes) == index % nodes);
      REQUIRE(dealt.insert(volume.dealt(index)).second);
    }
  }
}

TEST_CASE("named parts: they give the figures of the short keys") {
  Scratch scratch;
  scratch.write("ssds.toml", R"(extends = "server"
    switches.bay = { like = "pcie4-switch", peer_to_peer = false }
    drives.a = { like = "smartssd", count = 16, attach = "bay" })");
  scratch.write("disks.toml", R"(extends = "smartdisk"
    drives.a = { like = "smartdisk", count = 4, attach = "network" })");
  const Arguments work{"--workload", "kmeans", "--set", "workload.points=20000", "--compare"};
  for (const auto& [file, preset, count] :
       {std::tuple{"ssds.toml", "csd-array", "16"}, {"disks.toml", "smartdisk", "4"}}) {
    const Json named = run_system(scratch, file, work).at("runs");
    const Json plain =
        run_system(scratch, preset, work, {std::string("drive.count=") + count}).at("runs");
    REQUIRE(named.size() == plain.size());
    for (std::size_t run = 0; run < named.size(); ++run) {
      CHECK(seconds_of(named[run]) == seconds_of(plain[run]));
      CHECK(joules_of(named[run]) == near(joules_of(plain[run])));
    }
  }
}

TEST_CASE("named parts: every placement gives the same answer, and the result has the graph") {
  Mixed mixed;
  const Json comparison = mixed.run({"--workload", "spmv", "--compare"},
                                    {"workload.rows=5000", "drives.smart.count=5"});
  CHECK(comparison.at("answers_agree") == true);
  Arguments places;
  for (const Json& run : comparison.at("runs")) places.push_back(run.at("placement"));
  CHECK(places == Arguments{"host", "dpu", "drive"});
  const Json& run = comparison.at("runs").at(0);
  CHECK(run.at("data") == "smart");
  CHECK(run.at("equipment").at("drives").at("count") == 10);
  CHECK(value_of(run, "drives.smart.ssd.channels") == "4");
  std::map<std::string, std::string> parents;
  for (const Json& link : run.at("system").at("links")) parents[link.at("to")] = link.at("from");
  CHECK(parents == std::map<std::string, std::string>{{"bay", "host"},
                                                      {"dpu", "bay"},
                                                      {"smart", "bay"},
                                                      {"smart.flash", "smart"},
                                                      {"fast", "host"},
                                                      {"fast.flash", "fast"},
                                                      {"network", "host"},
                                                      {"shelf", "network"}});
}

TEST_CASE("routes: data turns at the nearest switch that both ends are behind, if it may") {
  Mixed mixed;
  const auto through = [](const Json& result, const std::string& name) {
    return std::pair{bytes_of_class(result, name + ": PCIe uplink to the host") >= scanned,
                     bytes_of_class(result, name + ": PCIe uplink to the drive") >= scanned};
  };
  const Json direct = mixed.scan("dpu");
  CHECK(direct.at("host_link").at("bytes") == 0);
  CHECK(bytes_of_class(direct, "host DRAM") == 0);
  CHECK(bytes_of_class(direct, "dpu: PCIe to the node") == near(scanned, 1e-3));
  CHECK(through(mixed.scan("dpu", {"switches.bay.peer_to_peer=false"}), "bay") ==
        std::pair{true, true});
  CHECK(through(mixed.scan("dpu", {}, "fast"), "bay") == std::pair{false, true});
  CHECK(bytes_of_class(mixed.scan("dpu", {}, "shelf"), "dpu: PCIe to the node") >= scanned);

  const Json nested =
      mixed.scan("dpu", {"switches.left.like=pcie4-switch", "switches.left.attach=bay",
                         "switches.right.like=pcie4-switch", "switches.right.attach=bay",
                         "drives.smart.attach=left", "nodes.dpu.attach=right"});
  CHECK(through(nested, "left") == std::pair{true, false});
  CHECK(through(nested, "right") == std::pair{false, true});
  CHECK(nested.at("host_link").at("bytes") == 0);

  // The first drive reads all, of which three quarters lie on its peers.
  const Json peers = mixed.scan("drive");
  CHECK(bytes_of_class(peers, "smart: PCIe to the drive") == near(0.75 * scanned, 1e-3));
  CHECK(peers.at("host_link").at("bytes") == 0);
}

TEST_CASE("routes: disks behind a switch reach each other over their buses alone") {
  Mixed mixed;
  const Json result = mixed.scan(
      "drive", {"drives.shelf.attach=bay", "drives.shelf.count=4", "drives.fast.attach=network"},
      "shelf");
  CHECK(result.at("host_link").at("bytes") == 0);
  CHECK(bytes_of_class(result, "host DRAM") == 0);
  // Three quarters leave one disk's bus and come in over the reader's.
  CHECK(bytes_of_class(result, "shelf: disk buses") == near(1.5 * scanned, 1e-3));
}

TEST_CASE("named parts: file servers in plain drives are marked as hypothetical") {
  Mixed mixed;
  CHECK(!mixed.scan("host", {}, "shelf").contains("hypothetical"));
  CHECK(mixed.run({"--workload", "ior", "--data", "shelf"}, {"workload.block_size=1MiB"})
            .contains("hypothetical"));
}

TEST_CASE("routes: a switch adds its latency once to a transfer that turns there") {
  Mixed mixed;
  const auto one_read = [&mixed](const std::string& latency) {
    return seconds_of(mixed.run(
        {"--workload", "io", "--on", "dpu"},
        {"workload.size=4k", "drives.smart.ssd.queues.command_size=0B",
         "drives.smart.ssd.queues.completion_size=0B", "switches.bay.latency=" + latency}));
  };
  CHECK(one_read("50us") - one_read("0s") == near(50e-6));
}

TEST_CASE("routes: an adapter serves a plain drive on the network, and its processor stays idle") {
  Mixed mixed;
  const Json served = mixed.scan("host", {}, "shelf");
  CHECK(served.at("host_link").at("bytes") == scanned + (2 * 64 * 128));
  CHECK(mixed.scan("dpu", {}, "shelf").at("host_link") == served.at("host_link"));
  CHECK(figure(served, "shelf.drive0.processor.cpu", "busy_s") == 0);
  const Json by_processor = mixed.scan("host", {"drives.shelf.served_by=processor"}, "shelf");
  CHECK(figure(by_processor, "shelf.drive0.processor.cpu", "busy_s") > 0);
  CHECK(seconds_of(mixed.scan("host", {"drives.shelf.cpu.enabled=false"}, "shelf")) ==
        near(seconds_of(served), 0.01));
}

TEST_CASE("stripes: drives compute on their own extents, whatever the chunk") {
  Mixed mixed;
  const Arguments work{"--workload", "knn", "--compare"};
  for (const std::string chunk : {"4KiB", "auto", "128KiB", "1MiB"}) {
    INFO(chunk);
    const Json result =
        mixed.run(work, {"workload.points=100000", "drives.smart.chunk_size=" + chunk});
    CHECK(result.at("answers_agree") == true);
    const Json& on_drives = result.at("runs").at(2);
    CHECK(bytes_of_class(on_drives, "smart: PCIe to the host") <
          0.01 * on_drives.at("requests").at("bytes").get<double>());
    CHECK(on_drives.at("used").at("nodes") == 4);
  }
  // Each point has three pages, and each chunk eight. Of 24 pages, the 7th, 8th and 16th lie apart
  // from the ends of their points.
  const Json wide = mixed.run(work, {"workload.points=800", "workload.dimensions=12000"});
  CHECK(wide.at("answers_agree") == true);
  const Json& on_drives = wide.at("runs").at(2);
  CHECK(bytes_of_class(on_drives, "smart: PCIe to the host") ==
        near(on_drives.at("requests").at("bytes").get<double>() * 3 / 24, 0.02));
}

TEST_CASE(
    "named parts: each workload gives one answer on a host, a DPU, a GPU and striped drives") {
  Mixed mixed;
  std::vector<Arguments> works{{"spmm", "rows=400"},      {"bfs", "scale=10"},
                               {"kmeans", "points=5000"}, {"canneal", "steps=2"},
                               {"tpch", "scale=0.01"},    {"itemsets", "transactions=1000"},
                               {"fft2d", "height=64"},    {"sort", "size=1MB"}};
  if (has_guest_compiler())
    works.insert(works.end(), {{"edges", "images=3"}, {"nearest", "records=3000"}});
  for (const Arguments& work : works) {
    INFO(work.front());
    const Json result = mixed.run({"--workload", work.front(), "--compare"},
                                  {"workload." + work.back(), "nodes.gpu.like=gpu",
                                   "nodes.dpu.count=2", "drives.smart.chunk_size=40KiB"});
    CHECK(result.at("runs").size() == 4);
    CHECK(result.at("answers_agree") == true);
  }
}

TEST_CASE("named parts: bad input is refused with its place and cause") {
  Mixed mixed;
  const std::vector<std::pair<Arguments, std::string>> cases{
      {{"drives.fast.like=pcie4-tlx"}, "no preset or file called 'pcie4-tlx'"},
      {{"drives.fast.like=dpu"}, "'dpu' describes no drives"},
      {{"nodes.dpu.like=nearline"}, "'nearline' describes no nodes"},
      {{"drives.fast.attach=bays"}, "expected host, bay or network, not 'bays'"},
      {{"switches.bay.attach=bay"}, "a loop, which never reaches the host: bay -> bay"},
      {{"switches.b.like=pcie4-switch", "switches.b.attach=bay", "switches.bay.attach=b"},
       "bay -> b -> bay"},
      {{"nodes.fast.like=dpu"}, "the name 'fast' is used twice"},
      {{"nodes.host.like=dpu"}, "the name 'host' is taken"},
      {{"drives.more.count=2"}, "such as like = \"pcie4-tlc\""},
      {{"drives.fast.ssd.chanels=2"}, "did you mean 'drives.fast.ssd.channels'"},
      {{"drives.fast.disk.rpm=7200"},
       "'drives.fast.disk.rpm' is not used, because these drives are SSDs"},
      {{"ssd.channels=2"}, "set drives.NAME.ssd.channels"},
  };
  for (const auto& [settings, message] : cases)
    CHECK_THAT(mixed.refuse(settings), Contains("--set " + settings.back()) && Contains(message));
  CHECK_THAT(mixed.refuse({"network.model=none"}),
             Contains("mixed.toml:16:10") && Contains("has no network"));
  CHECK_THAT(mixed.refuse({"nodes.dpu.attach=network"}, {"--on", "dpu"}),
             Contains("cannot reach the data on 'smart'"));
  CHECK_THAT(mixed.refuse({}, {"--data", "slow"}), Contains("it has smart, fast and shelf"));
  CHECK_THAT(mixed.refuse({}, {"--on", "gpu"}), Contains("only on host, dpu or drive"));
}

TEST_CASE("stripes: a server's requests to its own drive take no notice of the array's chunk") {
  const auto seconds = [](const std::string& chunk) {
    return seconds_of(Scratch().workload(
        "ior", {"workload.direct=true", "workload.block_size=8MiB", "drive.chunk_size=" + chunk},
        {"--config", "smartdisk"}));
  };
  // The chunk also rounds the size of a partition, and so moves the files a little.
  CHECK(seconds("8KiB") == near(seconds("4MiB"), 0.02));
}

}  // namespace nearside::test
