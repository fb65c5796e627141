#include <algorithm>

#include "tests/support/oed.hpp"

namespace nearside::test {
namespace {

/// Of 1538 bytes on the wire, a full frame carries 1460.
constexpr double data_in_a_gigabit = 125e6 * 1460 / 1538;
constexpr double mebibyte = 1 << 20;

double bandwidth(const Json& result, const char* access) {
  return result.at("answer").at(access).at("bytes_per_s").get<double>();
}

TEST_CASE("ior: bandwidth follows the lowest of the disk, link, uplink and fabric bounds") {
  struct Case {
    const char* limit;
    int clients;
    int servers;
    double link;  ///< These three in Gb/s.
    double uplink;
    double fabric;
  };
  const Case each = GENERATE(
      Case{"disks", 2, 2, 10, 10, 60}, Case{"one disk", 2, 1, 2.5, 10, 60},
      Case{"the servers' links", 6, 3, 1, 10, 60}, Case{"the clients' links", 2, 6, 1, 10, 60},
      Case{"the uplinks", 4, 6, 1, 0.5, 60}, Case{"the fabric", 4, 6, 1, 10, 1.5});
  // The outermost track passes 120 times a second, and a head switch takes 0.6 ms.
  const double disk = 447 * 4096 / ((1.0 / 120) + 0.6e-3);
  const double network =
      data_in_a_gigabit *
      std::min({each.link * std::min(each.clients, each.servers), 4 * each.uplink, each.fabric});
  const double bound = std::min(disk * each.servers, network);
  // One stream a disk, since several would add seeks.
  const int processes = bound < network ? 1 : 2 * each.clients;
  Scratch scratch;
  const Json result = oed_result(
      scratch, "ior",
      {fmt::format("host.count={}", each.clients), fmt::format("drive.count={}", each.servers),
       fmt::format("network.link.bandwidth={}Gb/s", each.link),
       fmt::format("network.uplink.bandwidth={}Gb/s", each.uplink),
       fmt::format("network.switch.bandwidth={}Gb/s", each.fabric),
       fmt::format("workload.processes={}", processes), "workload.direct=true",
       "workload.block_size=96MiB", "workload.transfer_size=48MiB",
       fmt::format("workload.segments={}", processes == 1 ? 8 : 3)});
  CAPTURE(each.limit);
  for (const char* access : {"write", "read"}) {
    CHECK(bandwidth(result, access) == near(bound, 0.05));
    CHECK(bandwidth(result, access) <= bound * 1.005);
  }
}

TEST_CASE("ior: sixty drives fill the enclosure's four uplinks") {
  Scratch scratch;
  const Json result =
      oed_result(scratch, "ior",
                 {"drive.count=60", "host.count=6", "network.host_link.bandwidth=10Gb/s",
                  "network.chunk_size=260KiB", "pfs.stripe_size=1MiB", "workload.processes=12",
                  "workload.transfer_size=240MiB", "workload.block_size=240MiB",
                  "pfs.requests_in_flight=30", "workload.fsync=false", "workload.segments=4"});
  CHECK(bandwidth(result, "write") == near(40 * data_in_a_gigabit, 0.05));
  CHECK(bandwidth(result, "read") == near(40 * data_in_a_gigabit, 0.05));
}

TEST_CASE("ior: each server gets its share, and only direct reads must come from the disks") {
  const std::string layout =
      GENERATE("workload.file_per_process=true", "workload.file_per_process=false");
  const Arguments job{
      "pfs.servers=4",       "workload.processes=6",          "workload.block_size=2MiB",
      "workload.segments=3", "workload.transfer_size=512KiB", layout};
  const double total = 6 * 3 * 2 * mebibyte;
  Scratch scratch;
  const Json cached = oed_result(scratch, "ior", job, {"--output", "phases.csv"});
  const Json direct = oed_result(scratch, "ior", job + Arguments{"workload.direct=true"});
  for (const char* access : {"write", "read"}) {
    CHECK(direct.at("answer").at(access).at("bytes") == total);
    CHECK(direct.at("answer").at(access).at("transfers") == 6 * 3 * 4);
  }
  CHECK(figure(cached, "drive3.disk.mechanism", "bytes") == total / 4);
  CHECK(figure(direct, "drive3.disk.mechanism", "busy_s") >
        figure(cached, "drive3.disk.mechanism", "busy_s"));
  CHECK(figure(direct, "drive4.disk.mechanism", "bytes") == 0);
  CHECK(cached.at("disk").at("bytes_read") == 0);
  CHECK(direct.at("requests").at("operations").at("read").at("bytes") == total);
  CHECK(rows_of(scratch.read("phases.csv")).at(1).at(0) == "read");
}

TEST_CASE("ior: a writer is held to the disk's pace once the page cache has its fill") {
  const Arguments job{"drive.count=1",
                      "network.link.bandwidth=10Gb/s",
                      "network.nic.cycles_per_byte=0.1",
                      "workload.processes=2",
                      "workload.fsync=false",
                      "workload.read=false",
                      "workload.transfer_size=8MiB"};
  Scratch scratch;
  const double burst =
      bandwidth(oed_result(scratch, "ior", job + Arguments{"workload.block_size=32MiB"}), "write");
  const double sustained =
      bandwidth(oed_result(scratch, "ior", job + Arguments{"workload.block_size=1GiB"}), "write");
  CHECK(burst > 350e6);
  CHECK(sustained == near(200e6, 0.15));
}

TEST_CASE("ior: a burst buffer takes what fits, and drains the rest while the writer waits") {
  const Arguments job{"host.count=2",         "drive.count=2",
                      "buffer.count=2",       "workload.burst_buffer=true",
                      "workload.processes=2", "workload.file_per_process=true"};
  Scratch scratch;
  const Json roomy = oed_result(scratch, "ior", job);
  CHECK(metric_of(roomy, "buffer_written_bytes") == 128 * mebibyte);
  CHECK(metric_of(roomy, "pfs_written_bytes") == 0);
  CHECK(metric_of(roomy, "buffer_stall_s") == 0);

  const Json full = oed_result(scratch, "ior", job + Arguments{"pfs.buffer.capacity=24MiB"});
  CHECK(metric_of(full, "buffer_drained_bytes") == (128 - 48) * mebibyte);
  CHECK(metric_of(full, "pfs_read_bytes") == (128 - 48) * mebibyte);
  CHECK(metric_of(full, "buffer_read_bytes") == 48 * mebibyte);
  CHECK(metric_of(full, "buffer_stall_s") > 0);
  CHECK(bandwidth(full, "write") < bandwidth(roomy, "write"));
}

TEST_CASE("ior: writers of equal blocks keep every buffer node's link busy") {
  Scratch scratch;
  const Json result = oed_result(
      scratch, "ior", {"buffer.count=4", "workload.processes=32", "workload.fsync=false"});
  CHECK(bandwidth(result, "write") == near(4 * data_in_a_gigabit, 0.05));
  CHECK(bandwidth(result, "read") == near(4 * data_in_a_gigabit, 0.05));
}

TEST_CASE("ior: a gateway bounds a remote file system, and not the buffer nodes before it") {
  const Arguments job{"buffer.count=4", "workload.processes=32", "workload.fsync=false",
                      "network.gateway=true", "network.router.bandwidth=1.5Gb/s"};
  Scratch scratch;
  const Json remote = oed_result(scratch, "ior", job + Arguments{"workload.burst_buffer=false"});
  const Json buffered = oed_result(scratch, "ior", job);
  for (const char* access : {"write", "read"}) {
    CHECK(bandwidth(remote, access) == near(1.5 * data_in_a_gigabit, 0.05));
    CHECK(bandwidth(buffered, access) == near(4 * data_in_a_gigabit, 0.05));
  }
  CHECK(remote.at("bottleneck") == "network.router.fabric");
}

TEST_CASE("ior: in step, every segment takes as long as its slowest process") {
  // The third server is far from both processes. Each has a third of its blocks there, but never
  // in the same segment as the other.
  const Arguments job{"drive.count=3",
                      "drive.groups=[2, 1]",
                      "network.router.latency=0.5s",
                      "workload.processes=2",
                      "workload.segments=30",
                      "workload.block_size=64KiB",
                      "workload.transfer_size=64KiB"};
  Scratch scratch;
  for (const auto& [in_step, round_trips] : {std::pair{"false", 10}, {"true", 20}}) {
    const Json result =
        oed_result(scratch, "ior", job + Arguments{fmt::format("workload.in_step={}", in_step)},
                   {"--on", "drive"});
    const Json& read = result.at("answer").at("read");
    CHECK(read.at("transfers") == 2 * 30);
    CHECK(read.at("time_s").get<double>() == near(round_trips * 2 * 0.5, 0.01));
  }
}

TEST_CASE("ior: every placement does the same job, and each phase names its own bottleneck") {
  Scratch scratch;
  const Json runs =
      oed_result(scratch, "ior", {"host.count=1", "workload.block_size=32MiB"}, {"--compare"})
          .at("runs");
  for (const Json& run : runs) {
    CHECK(run.at("answer").at("read").at("bytes") == 8 * 32 * mebibyte);
    CHECK(run.at("answer").at("read").at("bytes_from_caches") == 8 * 32 * mebibyte);
  }
  const Json& phases = runs.at(0).at("phases");
  CHECK(phases.at(0).at("bottleneck") == "network.host.link");
  CHECK(phases.at(1).at("bottleneck") == "network.host_switch.to_host");
  CHECK(phases.at(1).at("utilization").get<double>() ==
        near(bandwidth(runs.at(0), "read") / data_in_a_gigabit, 0.01));
}

TEST_CASE("ior: a sweep goes from no buffer nodes to some, and has a column for each bandwidth") {
  Scratch scratch;
  const Outcome outcome = scratch.shell(
      "nearside sweep --vary buffer.count=0,2 --out runs -- oed "
      "--set buffer.like=oed-gen1 --set workload.block_size=1MiB");
  CHECK(outcome.status == 0);
  CHECK_THAT(scratch.read("runs/results.csv"), Contains("answer.write.bytes_per_s"));
}

TEST_CASE("ior: what cannot work is refused with its cause") {
  const std::vector<std::pair<Arguments, std::string>> cases{
      {{"pfs.stripe_size=0B"}, "pfs.stripe_size"},
      {{"pfs.servers=0"}, "pfs.servers"},
      {{"pfs.servers=9"}, "there are only 8"},
      {{"workload.block_size=2TiB"}, "the disks of 8 servers hold only 64.01 TB"},
      {{"workload.block_size=1PiB", "workload.segments=1e9"}, "hold only"},
      {{"workload.transfer_size=3MiB"}, "not a whole number of transfers"},
      {{"workload.read=false", "workload.write=false"}, "must write, read or both"},
      {{"workload.burst_buffer=true"}, "no buffer nodes"},
      {{"workload.processes=2000", "pfs.requests_in_flight=256"}, "pfs.requests_in_flight"},
      {{"buffer.count=1", "pfs.buffer.capacity=1MiB"}, "no room for one stripe"},
      {{"buffer.count=1", "pfs.buffer.capacity=9TB"}, "disk holds only"}};
  Scratch scratch;
  for (const auto& [settings, cause] : cases)
    CHECK_THAT(scratch.refusal(oed_command("ior", settings)), Contains(cause));
  CHECK_THAT(scratch.refusal(oed_command("kmeans", {"pfs.servers=2"})),
             Contains("workload.through"));
  CHECK_THAT(scratch.refusal({"spu", "--set", "pfs.servers=2"}), Contains("nothing is using"));
}

}  // namespace
}  // namespace nearside::test
