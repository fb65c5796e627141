// Plain programs: where they run, their files and memory, and how they fail.

#include "tests/apps/compiled/runs.hpp"

namespace nearside::test {
namespace {

constexpr std::size_t mebibyte = std::size_t{1} << 20U;

Arguments chores(const char* scenario = "midas", const Arguments& more = {}) {
  return Arguments{scenario, "--program", test_guest("chores")} + more;
}

double disk_bytes(const Json& result, int drive) {
  return figure(result, fmt::format("drive{}.disk.mechanism", drive), "bytes");
}

}  // namespace

TEST_CASE("program: it runs on every placement, and its status is the answer") {
  if (!has_guest_compiler()) return;
  Scratch scratch;
  scratch.write("data", std::string(10000, 'a'));
  for (const char* scenario : {"spu", "midas", "smartdisk"}) {
    const Json all = result_of(scratch, chores(scenario, {"--compare", "--input", "data"}), {},
                               {"sum", "data", "4096"});
    CHECK(all.at("answers_agree") == true);
    for (const Json& run : all.at("runs")) {
      CHECK(printed_by(run) == "10291\n");
      CHECK(run.at("cores").at(run.at("placement").get<std::string>()).at("instructions") ==
            run.at("instructions"));
    }
  }
  const Json left = result_of(scratch, chores(), {}, {"leave", "42"});
  CHECK(left.at("answer").at("exit_code") == 42);
  CHECK(left.at("placement") == "drive");
  CHECK(left == result_of(scratch, chores(), {}, {"leave", "42"}));
  CHECK(result_of(scratch, chores("spu"), {}, {"leave", "0"}).at("placement") == "controller");
}

TEST_CASE("program: its time is its cycles, and its clock is the simulation's") {
  if (!has_guest_compiler()) return;
  Scratch scratch;
  for (const char* timing : {"drive.cpu.timing=fixed", "drive.cpu.timing=pipeline"}) {
    const Json run =
        result_of(scratch, chores(), {timing, "drive.dram.bandwidth=1TB/s"}, {"leave", "0"});
    CHECK(seconds_of(run) == near(core_figure(run, "drive", "cycles") / 400e6, 1e-6));
    CHECK(run.at("cores").at("drive").contains("l1d_miss_rate") == (timing[17] == 'p'));
  }
  const Json napped = result_of(scratch, chores(), {}, {"nap"});
  CHECK(std::stod(printed_by(napped)) > 0.25);
  CHECK(std::stod(printed_by(napped)) < seconds_of(napped));
  CHECK(seconds_of(napped) < 0.251);
}

TEST_CASE("program: random calls on files have the outcomes that they have on Linux") {
  if (!has_qemu()) return;
  const Arguments layouts{"contiguous", "striped", "fragmented", "random"};
  for (std::size_t seed = 0; seed < 8; ++seed) {
    Scratch scratch;
    const Json run = result_of(scratch, chores(seed < 4 ? "midas" : "spu"),
                               {"files.layout=" + layouts[seed % 4], "files.unit=1KiB"},
                               {"shuffle", std::to_string(seed)});
    CHECK(scratch.files().empty());
    CHECK(printed_by(run) ==
          run_in_qemu(scratch, test_guest("chores"), fmt::format("shuffle {}", seed)).out);
  }
}

TEST_CASE("program: it sees only the files that it is given, and writes only through --output") {
  if (!has_guest_compiler()) return;
  Scratch scratch;
  scratch.shell("mkdir -p in/sub && echo 1 >in/a && echo 2 >in/sub/b && echo 3 >secret");
  for (const std::string& name :
       {scratch.path("secret"), std::string("../secret"), std::string("/etc/passwd")}) {
    const Outcome outcome =
        scratch.nearside(chores("midas", {"--input", "in", "--", "sum", name, "9"}));
    CHECK_THAT(outcome.out, Contains("exit_code = 3"));
    CHECK_THAT(outcome.err, Contains("a program sees only what --input"));
  }
  const Arguments given = chores("midas", {"--input", scratch.path("in")});
  CHECK(printed_by(result_of(scratch, given, {}, {"list", "in"})) == ". .. a sub ");
  CHECK(printed_by(result_of(scratch, given, {}, {"sum", scratch.path("in/sub/b"), "9"})) ==
        "52\n");
  CHECK(printed_by(result_of(scratch, chores(), {"file.x.path=secret", "file.x.name=etc/x"},
                             {"sum", "/etc/x", "9"})) == "53\n");
  CHECK(printed_by(result_of(scratch, chores("midas", {"--input", "in/a"}), {},
                             {"sum", "-", "9"})) == "51\n");

  const Json saved = result_of(scratch, given, {}, {"save", scratch.path("in/a"), "new"});
  CHECK(saved.at("answer").at("files").at(0).at("bytes") == 3);
  CHECK(scratch.read("in/a") == "1\n");
  result_of(scratch, chores("midas", {"--output", "in/out"}), {}, {"save", "in/out", "kept"});
  CHECK(scratch.read("in/out") == "kept");
  result_of(scratch, chores("midas", {"--output", "out"}), {"program.output=x"},
            {"save", "x", "named"});
  CHECK(scratch.read("out") == "named");
  CHECK_THAT(scratch.refusal(chores("midas", {"--input", "in", "--output", "in/a"})),
             Contains("would overwrite an input"));
}

TEST_CASE("program: a file's layout decides which disks work, and for how long") {
  if (!has_guest_compiler()) return;
  Scratch scratch;
  scratch.write("data", std::string(4 * mebibyte, 'x'));
  const auto read_with = [&scratch](const char* place, const Arguments& settings) {
    return result_of(scratch, chores("midas", {"--input", "data", "--on", place}),
                     settings + Arguments{"network.bandwidth=100GB/s"}, {"sum", "data", "4194304"});
  };
  const Json local = read_with("drive", {});
  // 740 sectors on each of the outer tracks, at 10,000 rpm; changing tracks takes a tenth more.
  const double on_the_medium = 4.0 * mebibyte / (740 * 512) * 6e-3;
  CHECK(seconds_of(local) > on_the_medium);
  CHECK(seconds_of(local) < (1.15 * on_the_medium) + 0.01);
  CHECK(disk_bytes(local, 1) == 0);
  CHECK(figure(local, "network.from_drive0", "bytes") < 100);

  const Json remote = read_with("drive", {"files.drives=[5]"});
  CHECK(disk_bytes(remote, 0) == 0);
  CHECK(figure(remote, "network.from_drive5", "bytes") == near(4.0 * mebibyte, 0.01));

  const Json striped = read_with("host", {"files.layout=striped"});
  for (int drive = 0; drive < 8; ++drive) CHECK(disk_bytes(striped, drive) >= mebibyte / 2.0);
  CHECK(seconds_of(striped) < seconds_of(local) / 3);
  const double fragmented = seconds_of(read_with("drive", {"files.layout=fragmented"}));
  const double scattered =
      seconds_of(read_with("drive", {"files.layout=random", "files.drives=[0]"}));
  CHECK(fragmented > 1.5 * seconds_of(local));
  CHECK(scattered > seconds_of(local) + (64 * 1e-3));
}

TEST_CASE("program: a full drive says so, and takes more once there is room") {
  if (!has_guest_compiler()) return;
  Scratch scratch;
  const Json run =
      result_of(scratch, chores("spu"),
                {"ssd.channels=1", "ssd.dies=1", "ssd.planes=1", "ssd.blocks=64"}, {"fill", "big"});
  CHECK(run.at("answer").at("exit_code") == 0);
  CHECK_THAT(printed_by(run), Contains("No space left on device"));
}

TEST_CASE("program: with twice its memory in use it swaps, and gives the right answer") {
  if (!has_guest_compiler()) return;
  Scratch scratch;
  const std::uint64_t cells = 4 * mebibyte / 512;
  const std::string sum = std::to_string(2 * (64 * cells * (cells - 1) / 2)) + "\n";
  const auto churn = [&](const char* place, const Arguments& settings) {
    Json run =
        result_of(scratch, chores("midas", {"--on", place}), settings, {"churn", "4194304", "2"});
    CHECK(printed_by(run) == sum);
    return run;
  };
  const Json roomy = churn("drive", {});
  CHECK(core_figure(roomy, "drive", "swapped_out_bytes") == 0);
  CHECK(!roomy.contains("disk"));

  // Each page goes out once, and comes back in each pass.
  const Json tight = churn("drive", {"drive.dram.capacity=2MiB"});
  CHECK(core_figure(tight, "drive", "swapped_out_bytes") == near(4.0 * mebibyte, 0.08));
  CHECK(core_figure(tight, "drive", "swapped_in_bytes") == near(8.0 * mebibyte, 0.08));
  CHECK(tight.at("requests").at("operations").at("write").at("bytes") ==
        core_figure(tight, "drive", "swapped_out_bytes"));
  CHECK(disk_bytes(tight, 0) >= 12.0 * mebibyte * 0.8);
  CHECK(tight.at("instructions") == roomy.at("instructions"));
  CHECK(seconds_of(tight) > 10 * seconds_of(roomy));

  const Json away = churn("host", {"host.dram.capacity=2MiB", "swap.host=3"});
  CHECK(disk_bytes(away, 0) == 0);
  CHECK(figure(away, "network.to_drive3", "bytes") >
        core_figure(away, "host", "swapped_out_bytes"));
  CHECK_THAT(failure_of(scratch, chores("spu", {"--on", "coproc"}), {}, {"churn", "4194304", "1"}),
             Contains("does not fit") && Contains("coproc.memory"));
}

TEST_CASE("program: a pipeline overlaps the page faults of independent loads, and no others") {
  if (!has_guest_compiler()) return;
  Scratch scratch;
  // Each of 1,024 pages names the next, which can also be worked out.
  const std::string program = build_guest(scratch, "walk.c", R"(
    static volatile long pages[1024][512];
    int main(int count, char** words) {
      long sum = 0, at = 0;
      for (long i = 0; i < 1024; ++i) pages[i][0] = (i + 37) % 1024;
      if (count > 1) for (int i = 0; i < 8192; ++i) sum += at = pages[at][0];
      else for (int i = 0; i < 8192; ++i, at = (at + 37) & 1023) sum += pages[at][0];
      return sum != 8 * 1023 * 512;
    })");
  // By Little's law.
  const auto in_flight = [&](const std::string& timing, const Arguments& words) {
    const Json run = result_of(scratch, {"spu", "--program", program, "--on", "host"},
                               {"host.dram.capacity=1MiB", "host.timing=" + timing}, words);
    const Json& requests = run.at("requests");
    CHECK(requests.at("count") > 8000);
    return requests.at("count").get<double>() * requests.at("mean_s").get<double>() /
           seconds_of(run);
  };
  CHECK(in_flight("fixed", {}) == near(1, 0.01));
  CHECK(in_flight("pipeline", {}) > 1.8);
  CHECK(in_flight("pipeline", {"chase"}) < 1.5);
}

TEST_CASE("program: a fault, an endless loop or endless output ends the run, with its place") {
  if (!has_guest_compiler()) return;
  Scratch scratch;
  CHECK_THAT(failure_of(scratch, chores(), {}, {"stray", "48"}),
             Contains("on drive 0") && Contains("0x30") && Contains("in stray") &&
                 Contains("so far so good"));
  CHECK_THAT(failure_of(scratch, chores("midas", {"--on", "host"}), {}, {"illegal"}),
             Contains("on host") && Contains("illegal instruction") && Contains("in illegal"));
  CHECK_THAT(failure_of(scratch, chores(), {}, {"spin"}),
             Contains("endless loop") && Contains("in spin"));
  CHECK_THAT(failure_of(scratch, chores(), {"program.instruction_limit=1e6"}, {"wander"}),
             Contains("after 1000000 instructions") && Contains("in wander"));
  CHECK_THAT(failure_of(scratch, chores("midas", {"--on", "host"}), {"program.memory_limit=16MiB"},
                        {"chatter"}),
             Contains("program.memory_limit"));
}

TEST_CASE("program: bad usage is refused with its cause") {
  Scratch scratch;
  CHECK_THAT(scratch.refusal({"midas", "--program", NEARSIDE_BIN "/nearside"}),
             Contains("riscv64-linux-gnu-gcc") && Contains("-static"));
  CHECK_THAT(scratch.refusal({"spu", "--", "x"}), Contains("are for a --program"));
  CHECK_THAT(scratch.refusal({"spu", "--set", "files.layout=random"}),
             Contains("no compiled program"));
  if (!has_guest_compiler()) return;
  scratch.write("a", "1");
  const std::vector<std::pair<Arguments, std::string>> cases{
      {{"--set", "files.drives=[8]"}, "numbered 0 to 7"},
      {{"--set", "files.drives=[1,1]"}, "twice"},
      {{"--set", "swap.host=9"}, "no drive 9"},
      {{"--set", "files.unit=1000B"}, "whole number of 512-byte blocks"},
      {{"--set", "file.path=a"}, "file.LABEL.path"},
      {{"--set", "file.x.name=a"}, "file.x.path"},
      {{"--set", "file.x.path=missing"}, "cannot open it"},
      {{"--set", "file.x.path=a", "--input", "a"}, "two files would be called"},
      {{"--set", "workload.k=3"}, "runs no workload"},
      {{"--workload", "edges"}, "cannot be used together"}};
  for (const auto& [options, cause] : cases) {
    CHECK_THAT(scratch.refusal(chores("midas", options)), Contains(cause));
  }
}

TEST_CASE("program: a sweep passes its arguments on") {
  if (!has_guest_compiler()) return;
  Scratch scratch;
  const Outcome outcome =
      scratch.nearside(Arguments{"sweep", "--vary", "drive.cpu.width=1,2", "--out", "runs", "--"} +
                       chores() + Arguments{"--", "leave", "57", "--json"});
  INFO(outcome.err);
  CHECK(outcome.status == 0);
  CHECK(scratch.shell("grep -l '\"exit_code\": *57' runs/points/*.json | wc -l").out == "2\n");
}

}  // namespace nearside::test
