#include "platform/text/csv.hpp"
#include "tests/support/guests.hpp"

namespace nearside::test {
namespace {

/// The line that sums up a sweep.
std::string sweep(Scratch& scratch, const std::string& arguments) {
  const std::string out = scratch.shell("nearside sweep " + arguments).out;
  return out.substr(0, out.find('.'));
}

}  // namespace

TEST_CASE("sweep: each row is the result of running its point alone") {
  Scratch scratch;
  CHECK(sweep(scratch,
              "--vary ssd.channels=2,8 --vary on=host,coproc --vary seed=3 --out o -- spu --set "
              "workload.rows=900") == "4 points: 4 simulated, 0 already done, 0 failed");
  CHECK_THAT(scratch.read("o/results.csv"),
             Contains("ssd.channels,on,seed,status,placement,time_s,energy_j,") &&
                 Contains(",phases.multiply.time_s,"));
  const std::vector<Arguments> rows = rows_of(scratch.read("o/results.csv"));
  REQUIRE(rows.size() == 4);
  CHECK(rows[1].at(0) + rows[1].at(1) == "2coproc");
  for (const Arguments& row : rows) {
    const Json alone = scratch.workload("spmv", {"workload.rows=900", "ssd.channels=" + row.at(0)},
                                        {"--on", row.at(1), "--seed", "3"});
    CHECK(std::stod(row.at(5)) == seconds_of(alone));
    CHECK(std::stod(row.at(6)) == joules_of(alone));
    CHECK(Json::parse(scratch.read("o/" + row.back())) == alone);
  }
}

TEST_CASE("sweep: the table says what a fast-forward skipped") {
  Scratch scratch;
  scratch.write("r.spu", "ssd_nand_read loops 1 instructions 4GiB\n");
  sweep(scratch, "--vary seed=1 --out o -- spu --script r.spu --fast-forward");
  const std::string table = scratch.read("o/results.csv");
  const Arguments row = rows_of(table).at(0);
  const Json skipped = Json::parse(scratch.read("o/" + row.back())).at("fast_forward");
  REQUIRE(skipped.at("skips") > 0);
  CHECK_THAT(table,
             Contains(",fast_forward.estimated_error,fast_forward.skipped_s,fast_forward.skips,") &&
                 Contains(fmt::format(",{},{},", skipped.at("skipped_s").dump(),
                                      skipped.at("skips").dump())));
}

TEST_CASE("sweep: a file does the same as options, with paths from its own folder") {
  Scratch scratch;
  scratch.write("study/p.csv", "1,2\n3,4\n5,7\n");
  scratch.write("study/s.toml", R"(scenario = "spu"
    workload = "knn"
    input = "p.csv"
    compare = true
    set.workload.k = 2
    [vary]
    "workload.query" = ["[0,0]", "[9,9]"]
    ssd.channels = [1, 2])");
  CHECK(sweep(scratch, "study/s.toml --out a") ==
        "4 points: 4 simulated, 0 already done, 0 failed");
  scratch.shell(
      "cd study; nearside sweep --vary workload.query=[0,0],[9,9] --vary ssd.channels=1,2 --out "
      "../b "
      "-- spu --workload=knn --input=p.csv --compare --set=workload.k=2");
  CHECK(rows_of(scratch.read("a/results.csv")).size() == 12);
  CHECK(scratch.read("a/results.csv") == scratch.read("b/results.csv"));
}

TEST_CASE(
    "sweep: killed halfway and run again, it gives the same CSV and repeats no finished point") {
  const std::string signal = GENERATE("KILL", "TERM");
  const std::string points =
      " --jobs 1 --vary seed=1,2,3,4,5,6,7,8 -- spu --set workload.rows=30000";
  Scratch scratch;
  sweep(scratch, "--out whole" + points);
  const Outcome killed = scratch.shell(fmt::format(R"(nearside sweep --out cut {} &
      until [ $(ls cut/points/*.record | wc -l) -ge 3 ]; do sleep 0.005; done
      kill -{} $!; wait; ls cut/points/*.record | wc -l; ls cut/results.csv)",
                                                   points, signal));
  const int finished = std::stoi(killed.out);
  REQUIRE(finished < 8);
  CHECK(killed.status != 0);
  CHECK(sweep(scratch, "--out cut" + points) ==
        fmt::format("8 points: {} simulated, {} already done, 0 failed", 8 - finished, finished));
  CHECK(scratch.read("cut/results.csv") == scratch.read("whole/results.csv"));
}

TEST_CASE("sweep: no result outlives a change to what it came from") {
  Scratch scratch;
  scratch.write("base.toml", "ssd.channels = 4\n");
  scratch.write("top.toml",
                "extends = 'base.toml'\nworkload.query_file = 'q.csv'\nworkload.k = 1\n");
  scratch.write("p.csv", "1,2\n3,4\n");
  scratch.write("q.csv", "0,0\n");
  scratch.shell("mkdir bin; cp $(command -v nearside nearside-spu) bin");
  const auto after = [&scratch](const std::string& change, const std::string& more = "") {
    return scratch
        .shell(change +
               "; bin/nearside sweep --vary seed=1,2 --out o -- spu --workload knn --config "
               "top.toml --input p.csv " +
               more)
        .out.substr(10, 11);
  };
  CHECK(after("true") == "2 simulated");
  CHECK(after("touch p.csv") == "0 simulated");
  CHECK(after("cp -p p.csv was; sed -i s/3/5/ p.csv; touch -r was p.csv") == "2 simulated");
  CHECK(after("echo 1,1 > q.csv") == "2 simulated");
  CHECK(after("echo 'ssd.dies = 2' >> base.toml") == "2 simulated");
  CHECK(after("echo >> bin/nearside-spu") == "2 simulated");
  CHECK(after("truncate -s 100 $(ls o/points/*.json | head -1)") == "1 simulated");
  CHECK(after("true", "--set ssd.planes=1") == "2 simulated");
  CHECK(after("true") == "0 simulated");
}

TEST_CASE("sweep: no result outlives a file that comes to a folder, or goes from it") {
  if (!has_guest_compiler()) return;
  Scratch scratch;
  build_guest(scratch, "idle.c", "int main(void) { return 0; }");
  scratch.write("in/lineitem.tbl.1",
                read_file(source_folder() / "tests/fuzz/seeds/records/lineitem.tbl"));
  scratch.shell("mkdir in/empty; { echo P2 16 16 255; seq 0 255; } | tee new > in/a.pgm");
  const auto [scenario, from, to] = GENERATE(table<std::string, std::string, std::string>({
      {"smartdisk --input in", "in/lineitem.tbl.1", "in/lineitem.tbl.2"},
      {"midas --workload edges --input in", "new", "in/empty/b.pgm"},
      {"midas --program idle.elf --input in", "new", "in/empty/b"},
      {"midas --program idle.elf --set file.more.path=in", "new", "in/b"},
  }));
  const std::string command = "; nearside sweep --vary seed=1 --out o -- " + scenario;
  const auto after = [&](const std::string& change) {
    return scratch.shell(change + command).out.substr(9, 11);
  };
  INFO(scenario);
  CHECK(after("true") == "1 simulated");
  CHECK(after("touch in in/a.pgm") == "0 simulated");
  CHECK(after(fmt::format("cp {} {}", from, to)) == "1 simulated");
  CHECK(after("true") == "0 simulated");
  CHECK(after("rm " + to) == "1 simulated");
}

TEST_CASE("sweep: its own folder may lie within the input's") {
  Scratch scratch;
  scratch.write("lineitem.tbl",
                read_file(source_folder() / "tests/fuzz/seeds/records/lineitem.tbl"));
  const std::string arguments = "--vary seed=1,2 --out o -- smartdisk --input .";
  CHECK(sweep(scratch, arguments) == "2 points: 2 simulated, 0 already done, 0 failed");
  CHECK(sweep(scratch, arguments) == "2 points: 0 simulated, 2 already done, 0 failed");
}

TEST_CASE("sweep: no result outlives the input of a pair, or a file that takes a preset's name") {
  Scratch scratch;
  scratch.write("load", "recordcount=10\noperationcount=10\n");
  const std::string arguments =
      "--vary seed=1 --out o -- run --config OED --workload ycsb+ior --input load --set "
      "workload.block_size=4MiB";
  CHECK_THAT(sweep(scratch, arguments), Contains("1 simulated"));
  CHECK_THAT(sweep(scratch, arguments), Contains("1 already done"));
  scratch.write("load", "recordcount=20\noperationcount=10\n");
  CHECK_THAT(sweep(scratch, arguments), Contains("1 simulated"));
  scratch.write("OED", "extends = 'oed'\ndrive.count = 2\n");
  CHECK_THAT(sweep(scratch, arguments), Contains("1 simulated"));
}

TEST_CASE("sweep: a failed point is recorded, and the rest go on") {
  Scratch scratch;
  const Outcome outcome = scratch.shell(
      "nearside sweep --vary 'ssd.channels=-1,2,=A1' --out o -- spu --set workload.rows=99");
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, Contains("The point ssd.channels=-1 failed"));
  CHECK_THAT(
      scratch.read("o/results.csv"),
      Contains("\n'-1,failed,") && Contains("\n2,ok,") && Contains("\n'=A1,failed,") &&
          Contains(",\"'--vary ssd.channels=-1: error: ssd.channels: '-1' is out of range;"));
  CHECK_THAT(scratch.refusal({"sweep", "--vary", "ssd.chanels=1,2", "--out", "o", "--", "spu"}),
             Contains("--vary ssd.chanels=1: error: unknown key") && Contains("did you mean"));
  scratch.write("s.toml", "scenario = 'spu'\nset.ssd.dies = 0\nvary.ssd.chanels = [1]\n");
  CHECK_THAT(scratch.refusal({"sweep", "s.toml", "--out", "o"}),
             Contains("s.toml:3: error: unknown key") && Contains("--set ssd.dies=0: error"));
}

TEST_CASE("sweep: bad usage is refused, and other people's files are kept") {
  Scratch scratch;
  CHECK_THAT(scratch.refusal({"sweep", "--vary", "seed=1", "--", "spu"}), Contains("--out"));
  CHECK_THAT(scratch.refusal({"sweep", "--vary", "seed=1,,2", "--out", "o", "--", "spu"}),
             Contains("empty value"));
  CHECK_THAT(
      scratch.refusal({"sweep", "--vary", "seed=1", "--out", "o", "--", "spu", "--vcd", "a"}),
      Contains("--vcd cannot"));
  scratch.write("s.toml", "scenario = 'spu'\n[vary]\nssd.channels = 4\n");
  CHECK_THAT(scratch.refusal({"sweep", "s.toml", "--out", "o"}),
             Contains("s.toml:3:16: error: a key under [vary] takes a list"));
  CHECK_THAT(
      scratch.shell("echo | nearside sweep --vary seed=1,2 --out o -- spu --input /dev/stdin").err,
      Contains("is a pipe"));
  scratch.write("mine/results.csv", "precious");
  CHECK_THAT(scratch.refusal({"sweep", "--vary", "seed=1", "--out", "mine", "--", "spu"}),
             Contains("that no sweep wrote"));
  CHECK(scratch.files() == Arguments{"mine", "s.toml"});
  CHECK_THAT(
      scratch.shell("mkdir o; flock o/sweep.lock nearside sweep --vary seed=1 --out o -- spu").err,
      Contains("another sweep is using"));
}

TEST_CASE("csv: cells are quoted where they must be, and none is a formula") {
  CHECK(csv_row({"", "a b", "a,b", "say \"x\"", "=1", "+1", "-1", "@a", " =1", "a=1", "a;=1"}) ==
        ",a b,\"a,b\",\"say \"\"x\"\"\",'=1,'+1,'-1,'@a,' =1,a=1,\"a;=1\"\n");
}

}  // namespace nearside::test
