// What only job files have: variables, jobs that wait for each other, and the page cache.

#include "tests/support/requests.hpp"

namespace nearside::test {
namespace {

LoggedRun run_jobs(const std::string& text, const Arguments& settings = {}) {
  Scratch scratch;
  return {scratch, {"--workload", "io", "--input", scratch.write("job.fio", text)}, settings};
}

LoggedRun direct_jobs(const std::string& text) {
  return run_jobs("[global]\nioengine=libaio\ndirect=1\n" + text);
}

double job_figure(const LoggedRun& run, std::size_t job, const char* field) {
  return run.result.at("jobs").at(job).at(field).get<double>();
}

std::uint64_t bytes_of(const LoggedRun& run, const std::string& operation) {
  std::uint64_t bytes = 0;
  for (const Issued& request : run.requests)
    bytes += request.operation == operation ? request.bytes : 0;
  return bytes;
}

}  // namespace

TEST_CASE("job files: a ramp is simulated and not counted") {
  const std::string job = "rate_iops=1000\nramp_time=1\nruntime=2\ntime_based\n";
  const LoggedRun one = direct_jobs("[a]\n" + job);
  CHECK(seconds_of(one.result) == near(3, 0.001));
  CHECK(one.figure("count") == 2000);
  CHECK(one.figure("iops") == near(1000, 0.001));
  CHECK(one.requests.front().start == near(1));

  const LoggedRun two = direct_jobs("[a]\n" + job + "[b]\nstonewall\n" + job);
  CHECK(two.figure("time_s") == near(4, 0.001));
  CHECK(job_figure(two, 1, "count") == 2000);
  CHECK(job_figure(two, 1, "iops") == near(1000, 0.001));
  CHECK_THAT(direct_jobs("[a]\nsize=8k\nramp_time=1\n").warnings,
             Contains("ended within its ramp_time"));
}

TEST_CASE("job files: jobs wait for, and end, those that they name") {
  const std::string slow = "[slow]\nrate_iops=10\nnumber_ios=11\nnumjobs=2\n";
  const LoggedRun waiting =
      direct_jobs(slow + "[after]\nwait_for=slow\nrw=write\nsize=4k\n[beside]\nrw=trim\nsize=4k\n");
  CHECK(waiting.requests.back().operation == "write");
  CHECK(waiting.requests.back().start == near(1, 0.001));

  const std::string timed = "time_based\nruntime=5\nrate_iops=1000\n";
  const LoggedRun ended =
      direct_jobs(slow + "exitall\n[same]\n" + timed + "[other]\nnew_group\n" + timed);
  CHECK(job_figure(ended, 1, "time_s") == near(1, 0.01));
  CHECK(job_figure(ended, 2, "time_s") == near(5, 0.01));

  // fio counts a delay from its own start.
  CHECK(direct_jobs(slow + "[late]\nstonewall\nstartdelay=3\nsize=4k\n").requests.back().start ==
        3);
}

TEST_CASE("job files: a sequential job takes turns in its open files") {
  CHECK(direct_jobs("[a]\nnrfiles=3\nopenfiles=2\nfilesize=8k\n").in_words() ==
        "read 0+4096, read 8192+4096, read 4096+4096, read 12288+4096, read 16384+4096, read "
        "20480+4096");
}

TEST_CASE("job files: a full queue drains as far as it is told to") {
  const LoggedRun run =
      direct_jobs("[a]\nrw=randread\niodepth=8\niodepth_batch_complete=8\nnumber_ios=16\n");
  double end_of_first = 0;
  for (std::size_t each = 0; each < 8; ++each)
    end_of_first = std::max(end_of_first, run.requests.at(each).end);
  CHECK(run.requests.at(8).start == end_of_first);
  CHECK(run.requests.at(15).start == end_of_first);
}

TEST_CASE("job files: variables and includes, which a sweep notices") {
  Scratch scratch;
  scratch.shell("mkdir jobs");
  scratch.write("jobs/common", "direct=1\nbs=(2 * $pagesize)\n");
  scratch.write("jobs/job.fio", "[a]\ninclude common\nsize=${AMOUNT}\n");
  const Json result = Json::parse(
      scratch.shell("AMOUNT=80k nearside spu --workload io --input jobs/job.fio --json -").out);
  CHECK(result.at("requests").at("count") == 10);
  CHECK_THAT(result.at("read_as").at("jobs/job.fio").get<std::string>(),
             Contains("${AMOUNT} is 80k"));

  scratch.write("s.toml",
                "scenario = \"spu\"\nworkload = \"io\"\ninput = "
                "\"jobs/job.fio\"\n[vary]\n\"ssd.channels\" = [2]\n");
  const auto requests_with = [&scratch](const char* amount) {
    const Outcome swept = scratch.shell(fmt::format(
        "sleep 0.02; AMOUNT={} nearside sweep s.toml --out out >&2 && cat out/points/*.json",
        amount));
    INFO(swept.err);
    REQUIRE(swept.status == 0);
    return Json::parse(swept.out).at("requests").at("count");
  };
  CHECK(requests_with("80k") == 10);
  CHECK(requests_with("160k") == 20);
  scratch.write("jobs/common", "direct=1\n");
  CHECK(requests_with("160k") == 40);
}

TEST_CASE("buffered jobs: reads come from the drive once, and sequential ones are read ahead") {
  const LoggedRun sequential = run_jobs("[a]\nsize=16m\n");
  CHECK(job_figure(sequential, 0, "count") == 4096);
  CHECK(bytes_of(sequential, "read") == 16U << 20U);
  CHECK(sequential.count("read") < 100);
  CHECK(run_jobs("[a]\nrw=randread\nsize=1m\n").count("read") == 256);
  CHECK(run_jobs("[a]\nrw=randread\nsize=1m\nloops=3\n").count("read") == 768);
  CHECK(run_jobs("[a]\nrw=randread\nsize=1m\nloops=3\ninvalidate=0\n").count("read") == 256);
}

TEST_CASE("buffered jobs: writes stay in memory until they are synced, or too many") {
  const LoggedRun cached = run_jobs("[a]\nrw=randwrite\nsize=4m\n");
  CHECK(cached.requests.empty());
  CHECK(cached.result.at("metrics").at("unwritten_bytes") == 4U << 20U);
  const LoggedRun synced = run_jobs("[a]\nrw=randwrite\nsize=4m\nend_fsync=1\n");
  CHECK(synced.in_words().find("write 0+1048576") != std::string::npos);
  CHECK(bytes_of(synced, "write") == 4U << 20U);
  CHECK(synced.count("flush") == 1);
  CHECK(run_jobs("[a]\nrw=write\nsize=64k\nsync=1\n").count("flush") == 16);
  // Each page that is written in part is read first.
  CHECK(run_jobs("[a]\nrw=write\nbs=1k\nsize=64k\n").count("read") == 16);

  const LoggedRun large =
      run_jobs("[a]\nrw=write\nbs=1m\nsize=256m\n", {"host.dram.capacity=100MiB"});
  const auto unwritten = large.result.at("metrics").at("unwritten_bytes").get<std::uint64_t>();
  CHECK(unwritten <= 20U << 20U);
  CHECK(bytes_of(large, "write") + unwritten == 256U << 20U);
}

TEST_CASE("buffered jobs: libaio has one request outstanding, and io_uring many") {
  const std::string job = "[a]\nrw=randread\nsize=1m\niodepth=8\nioengine=";
  const LoggedRun libaio = run_jobs(job + "libaio\n");
  CHECK(libaio.depth() == 1);
  CHECK_THAT(libaio.warnings, Contains("without direct=1"));
  CHECK(run_jobs(job + "io_uring\n").depth() == 8);
}

// The counts are those of fio 3.33 and 3.42 on real files.
TEST_CASE("job files: files, their flushes and their reading back") {
  const auto counts = [](const std::string& jobs) {
    std::map<std::string, int> found;
    for (const Issued& request : direct_jobs("[a]\nsize=1m\n" + jobs).requests)
      ++found[request.operation];
    return std::array{found["read"], found["write"], found["flush"]};
  };
  const std::vector<std::pair<std::string, std::array<int, 3>>> cases{
      {"rw=write\nfilename=x\n[b]\nstonewall\nfilename=x\n", {256, 256, 0}},
      {"rw=write\nfilename=x\n[b]\nstonewall\nfilename=x\nsize=50%\n", {128, 256, 0}},
      {"rw=randwrite\nverify=crc32c\nio_size=3m\n", {512, 512, 0}},
      {"rw=write\nverify=crc32c\nio_size=4m\n", {256, 1024, 0}},
      {"rw=write\nverify_pattern=0xff\n", {256, 256, 0}},
      {"rw=write\nverify_pattern=0xff\nverify=0\n", {0, 256, 0}},
      {"nrfiles=10\nbs=64k\n", {10, 0, 0}},
      {"rw=write\nnrfiles=4\nfsync_on_close=1\n", {0, 256, 4}},
      {"rw=write\nnrfiles=64\nfsync_on_close=1\nfile_service_type=sequential\n", {0, 256, 127}}};
  for (const auto& [jobs, expected] : cases) {
    INFO(jobs);
    CHECK(counts(jobs) == expected);
  }
  CHECK(counts("ioengine=psync\nrw=write\nverify=crc32c\ntime_based\nruntime=300ms\n")[0] == 0);
  CHECK(bytes_of(direct_jobs("[a]\nsize=1m\nbssplit=4k/50:16k/:64k/\n"), "read") == 1 << 20);
  CHECK(run_jobs("[a]\nsize=1m\nfadvise_hint=random\n").requests.size() == 256);
}

}  // namespace nearside::test
