// Systems other than a single SSD with coprocessors, and programs on them.

#include "tests/support/requests.hpp"

namespace nearside::test {
namespace {

Json on_disks(const std::string& script, const Arguments& settings = {}, Arguments more = {}) {
  more.insert(more.end(), {"--config", "host-disk", "--set", "drive.programmable=true"});
  return Scratch().script(script, settings, more);
}

}  // namespace

TEST_CASE("systems: a device preset runs alone, or in the scenario's system") {
  Scratch scratch;
  scratch.write("drive.toml", "system.storage = 'ssd'\nssd.channels = 2\n");
  const auto config_of = [&scratch](const std::string& scenario, const std::string& name) {
    const Outcome outcome = scratch.nearside({scenario, "--config", name, "--workload", "io",
                                              "--set", "workload.number_ios=1", "--json", "-"});
    INFO(outcome.err);
    return Json::parse(outcome.out).at("config");
  };
  CHECK(config_of("run", "drive.toml").at("coproc") == Json{{"enabled", false}});
  CHECK(config_of("spu", "drive.toml").at("coproc").at("enabled") == true);
  CHECK(config_of("spu", "drive.toml").at("ssd").at("channels") == 2);
  CHECK(config_of("run", "nearline").at("host").at("clock") == "3GHz");
  CHECK(config_of("spu", "nearline").at("host").at("clock") == "2GHz");
  CHECK(!config_of("spu", "nearline").contains("ssd"));
}

TEST_CASE("systems: a user's key for a part that is absent is an error") {
  Scratch scratch;
  const auto refusal = [&scratch](const std::string& config, const std::string& setting) {
    return scratch.refusal({"run", "--check", "--config", config, "--set", setting});
  };
  CHECK_THAT(refusal("host-disk", "ssd.channels=2"), Contains("this system has disks and no SSD"));
  CHECK_THAT(refusal("spu", "drive.cpu.clock=1GHz"),
             Contains("this system has an SSD and no disk"));
  CHECK_THAT(refusal("host-ssd", "coproc.cores=2"), Contains("the SSD has no coprocessors"));
  CHECK_THAT(refusal("host-ssd", "system.storage=tape"), Contains("expected ssd or disk"));
  CHECK_THAT(refusal("host-disk", "drive.page_size=1000B"), Contains("not a whole number of"));
  scratch.write("mine.toml", "extends = 'spu'\ncoproc.cores = 2\n");
  CHECK(
      scratch.nearside({"run", "--check", "--config", "mine.toml", "--set", "coproc.enabled=false"})
          .status == 0);
  CHECK_THAT(scratch.refusal({"spu", "--set", "coproc.enabled=false", "--on", "coproc"}),
             Contains("computes only on host"));
}

TEST_CASE("systems: an array of n drives reads n times as fast as one") {
  for (const char* system : {"host-ssd", "host-disk"}) {
    INFO(system);
    const auto rate = [system](int count) {
      const Json result = Scratch().workload(
          "io",
          {fmt::format("drive.count={}", count), fmt::format("workload.size={}m", 64 * count),
           "workload.bs=1m", "workload.iodepth=8"},
          {"--config", system});
      CHECK(result.at("host_link").at("bytes") == (64U << 20U) * count);
      CHECK(figure(result, "host.dram", "bytes") == (64U << 20U) * count);
      return result.at("requests").at("bytes_per_s").get<double>();
    };
    CHECK(rate(4) == near(4 * rate(1), 0.05));
  }
}

TEST_CASE("disk systems: every workload has the SSD's answer, on one drive or several") {
  const std::vector<std::pair<std::string, Arguments>> cases{
      {"spmv", {"rows=3000", "layout=csr-a"}},
      {"spmv", {"rows=3000", "layout=csr-b"}},
      {"spmv", {"rows=3000", "layout=csc-a"}},
      {"spmv", {"rows=3000", "layout=csc-b"}},
      {"spmm", {"rows=400", "layout=case-1"}},
      {"spmm", {"rows=400", "layout=case-2"}},
      {"bfs", {"scale=10", "lists=dram"}},
      {"bfs", {"scale=10", "lists=dies"}},
      {"kmeans", {"points=20000"}},
      {"knn", {"points=20000"}},
      {"canneal", {"elements=2000"}}};
  for (auto [name, settings] : cases) {
    for (std::string& setting : settings) setting.insert(0, "workload.");
    const Json on_ssd = Scratch().workload(name, settings);
    for (const char* count : {"drive.count=1", "drive.count=3"}) {
      INFO(name << " " << settings.back() << " " << count);
      const Json comparison = Scratch().workload(
          name, settings,
          {"--config", "host-disk", "--compare", "--set", count, "--set", "drive.page_size=4KiB"});
      REQUIRE(comparison.at("runs").size() == 2);
      CHECK(comparison.at("runs").at(1).at("placement") == "drive");
      CHECK(figure(comparison.at("runs").at(1), "drive0.processor.cpu", "busy_s") > 0);
      for (const Json& run : comparison.at("runs"))
        CHECK(run.at("answer_digest") == on_ssd.at("answer_digest"));
    }
  }
}

TEST_CASE(
    "disk systems: a drive's processor reads its own disk, and sends only what it passes on") {
  const Json result = on_disks("pipeline 8MiB from disk\nkernel_add loops 400 passes 12.5%\nend\n",
                               {"drive.count=4"});
  CHECK(result.at("host_link").at("bytes") == 1U << 20U);
  CHECK(figure(result, "host.dram", "bytes") == 1U << 20U);
  const double computing = (2U << 20U) / 4.0 * 400 / 400e6;
  CHECK(figure(result, "drive3.processor.cpu", "busy_s") == near(computing));
  CHECK(seconds_of(result) == near(computing, 0.05));
  CHECK(on_disks("pipeline 1MiB from disk to disk\nend\n", {"drive.count=2"})
            .at("host_link")
            .at("bytes") == 0);
}

TEST_CASE("disk systems: what a processor wants of another drive crosses both buses") {
  for (const char* pattern : {"workload.rw=read", "workload.rw=write"}) {
    const Json result = Scratch().workload(
        "io",
        {"drive.count=2", pattern, "workload.bs=64k", "workload.size=256k", "workload.end_fsync=1"},
        {"--config", "host-disk", "--on", "drive"});
    CHECK(result.at("host_link").at("bytes") == 2 * 2 * 65536);
    CHECK(figure(result, "drive0.processor.dram", "bytes") == 4 * 65536);
  }
}

TEST_CASE("disk commands: requests follow each other, or go where they are put") {
  Scratch scratch;
  scratch.write("s.spu",
                "disk_write loops 2 instructions 4KiB at 1MiB\ndisk_flush\n"
                "disk_read loops 1 instructions 512\ndisk_read loops 1 instructions 1KiB at 0\n");
  CHECK(LoggedRun(scratch, {"--config", "host-disk", "--script", "s.spu"}).in_words() ==
        "write 1048576+4096, write 1052672+4096, flush 0+0, read 1056768+512, read 0+1024");

  scratch.write("s.spu", "disk_read loops 40 instructions 8KiB random depth 4\n");
  const LoggedRun scattered(scratch, {"--config", "host-disk", "--script", "s.spu"});
  CHECK(scattered.depth() == 4);
  CHECK(scattered.result.at("disk").at("seeks") >= 40);
  for (const Issued& request : scattered.requests) CHECK(request.address % 8192 == 0);
}

TEST_CASE("disk commands: a forced write, or a flush, waits for the medium") {
  const auto program_time = [](const std::string& script) {
    return on_disks(script).at("requests").at("time_s").get<double>();
  };
  const std::string write = "disk_write loops 1 instructions 4KiB at system.capacity / 2";
  CHECK(program_time(write) < 0.001);
  CHECK(program_time(write + " forced") > 0.004);
  CHECK(program_time(write + "\ndisk_flush") > 0.004);
}

TEST_CASE("a run that is refused a thread says which limits to raise") {
  if (under_address_sanitizer) {
    WARN("SKIPPED: the address space cannot be limited");
    return;
  }
  Scratch scratch;
  const Outcome outcome = scratch.shell(
      "ulimit -v 400000; nearside smartdisk --set workload.query=6 --set drive.count=600 "
      "--set workload.scale=0.01");
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, Contains("raise 'ulimit -v' or vm.max_map_count"));
}

TEST_CASE("disk commands: errors") {
  Scratch scratch;
  for (const auto& [line, message] : std::vector<std::pair<std::string, std::string>>{
           {"disk_read loops 1 instructions 0",
            "s.spu:1:32: error: a request's size must be from 1 B"},
           {"disk_read loops 1 instructions 512 at system.capacity", "past the end of the storage"},
           {"disk_read loops 1 instructions 512 at 0 random", "but not both"},
           {"disk_read loops 1 instructions 512 forced", "expected 'at', 'random' or 'depth'"},
           {"disk_write loops 1 instructions 512 depth 0", "the depth must be from 1"},
           {"coproc_cmd_add loops 1 instructions 512", "which this system does not have"}}) {
    scratch.write("s.spu", line);
    CHECK_THAT(scratch.refusal({"run", "--config", "host-disk", "--script", "s.spu"}),
               Contains(message));
  }
}

}  // namespace nearside::test
