#include "apps/software/os/partition.hpp"
#include "apps/workloads/sharing/workload_pair.hpp"
#include "models/builder/system_config.hpp"
#include "tests/support/placements.hpp"

namespace nearside::test {
namespace {

const Arguments spilling_ycsb{"store.engine=hash",         "store.cache_size=200KB",
                              "workload.recordcount=2000", "workload.operationcount=600",
                              "workload.threadcount=4",    "workload.prefill=true"};
const Arguments direct_ior{"workload.processes=4", "workload.block_size=32MiB",
                           "workload.direct=true"};

Json on_two_drives(Scratch& scratch, const std::string& workload, const Arguments& settings,
                   const Arguments& more = {}) {
  return scratch.workload(workload, Arguments{"drive.count=2"} + settings,
                          Arguments{"--config", "oed"} + more);
}

}  // namespace

TEST_CASE("shared drives: both workloads finish all their work, and each is slower than alone") {
  Scratch scratch;
  const Json ycsb = on_two_drives(scratch, "ycsb", spilling_ycsb);
  const Json ior = on_two_drives(scratch, "ior", direct_ior);
  for (const char* pair : {"ycsb+ior", "ior+ycsb"}) {
    CAPTURE(pair);
    const Json both = on_two_drives(scratch, pair, spilling_ycsb + direct_ior);
    const Json& keys = both.at("answer").at("ycsb");
    const Json& files = both.at("answer").at("ior");
    CHECK(keys.at("read").get<int>() + keys.at("update").get<int>() == 600);
    CHECK(keys.at("phases").at(1).at("found") == 600);
    for (const char* access : {"write", "read"}) CHECK(files.at(access).at("bytes") == 128 << 20);
    CHECK(keys.at("placement") == "drive");
    CHECK(files.at("placement") == "host");

    CHECK(seconds_of(keys) > 1.2 * seconds_of(ycsb));
    CHECK(seconds_of(files) > 1.05 * seconds_of(ior));
    CHECK(seconds_of(both) == near(std::max(seconds_of(keys), seconds_of(files)), 0.01));
    // The same disks have done the work of both.
    const auto written = [](const Json& result) {
      return result.at("disk").at("bytes_written").get<double>();
    };
    CHECK(written(both) == near(written(ycsb) + written(ior), 0.001));
  }
}

TEST_CASE("shared drives: the first workload has the input and the output") {
  Scratch scratch;
  scratch.write("numbers.txt", "30\n-4\n12\n");
  const Json sorted = on_two_drives(scratch, "sort+kvbench", {"workload.num=20"},
                                    {"--input", "numbers.txt", "--output", "sorted.txt"});
  CHECK(scratch.read("sorted.txt") == "-4\n12\n30\n");
  CHECK(sorted.at("answer").at("kvbench").at("phases").at(1).at("found") == 20);

  scratch.write("properties", "recordcount=77\noperationcount=5\n");
  const Json loaded =
      on_two_drives(scratch, "ycsb+kmeans", {"workload.through=files"}, {"--input", "properties"});
  CHECK(loaded.at("answer").at("ycsb").at("load") == 77);
  CHECK(loaded.at("answer").at("kmeans").at("inertia") ==
        scratch.workload("kmeans").at("answer").at("inertia"));
}

TEST_CASE("shared drives: each service has its own half of every drive") {
  const Machine whole = load_system("oed", {"drive.count=3"}).machine();
  const std::uint64_t chunk = whole.drive_chunk.value();
  const std::uint64_t disk = whole.capacity.value() / 3;
  for (const bool is_for_stores : {false, true}) {
    const Machine half = half_of(whole, is_for_stores);
    CHECK(half.memory_of({Placement::drive, 0}) * 2 == whole.memory_of({Placement::drive, 0}));
    CHECK(half.memory_of({}) == whole.memory_of({}));
    for (std::uint32_t drive = 0; drive < 3; ++drive) {
      const os::Partition partition(half, {Placement::drive, drive});
      const std::uint64_t size = partition.size().value();
      CHECK(size == disk / 2 / chunk * chunk);
      for (const std::uint64_t address : {std::uint64_t{0}, size - 1}) {
        std::vector<BlockRequest> requests;
        partition.add(requests, {Access::read, address, Bytes(1)}, Bytes(1));
        const std::uint64_t in_array = requests.at(0).address;
        CHECK(in_array / chunk % 3 == drive);
        CHECK((in_array / chunk / 3 * chunk) + (in_array % chunk) ==
              address + (is_for_stores ? size : 0));
      }
    }
  }
}

TEST_CASE("shared drives: other pairs, and options that need one workload, are refused") {
  const std::vector<std::pair<Arguments, std::string>> cases{
      {{"ycsb+kvbench"}, "only if one uses key-value stores (allocate, kvbench or ycsb)"},
      {{"ior+sort"}, "only if one uses key-value stores"},
      {{"ycsb+bfs"}, "and the other the file system"},
      {{"ycsb+ior+sort"}, "at most two workloads"},
      {{"ycsb+oir"}, "there is no such workload"},
      {{"ycsb+"}, "on each side"},
      {{"ycsb+kmeans"}, "set workload.through=files"},
      {{"ycsb+ior", "--compare"}, "each has its default placement"},
      {{"ycsb+ior", "--on", "host"}, "each has its default placement"},
      {{"ior+ycsb", "--input", "properties"}, "ior reads no file"},
      {{"sort+ycsb", "--set", "workload.mode=size-only", "--output", "out"}, "computes no answer"}};
  Scratch scratch;
  for (const auto& [arguments, cause] : cases)
    CHECK_THAT(scratch.refusal(Arguments{"oed", "--workload"} + arguments), Contains(cause));
}

}  // namespace nearside::test
