#include <algorithm>
#include <set>

#include "tests/support/doc_pages.hpp"
#include "tests/tools/slurm/private_cluster.hpp"

namespace nearside::test {
namespace {

constexpr const char* small_run = " -- spu --set workload.rows=64 --set ssd.channels=1";

std::string seeds(int count) {
  return fmt::format(" --vary seed=$(seq -s, {}) ", count);
}

void write_program(Scratch& scratch, const std::string& name, const std::string& text) {
  std::filesystem::permissions(scratch.write(name, "#!/bin/bash\n" + text),
                               std::filesystem::perms::owner_all);
}

/// Makes `bin/nearside`, whose points hang if their options have the text in the file `trap`. Such
/// a point writes its job's id to `trapped`. A test then acts at a known moment, on any machine.
void install_trap(Scratch& scratch, const std::string& text) {
  scratch.write("trap", text);
  write_program(scratch, "bin/nearside-spu",
                fmt::format(R"sh(
    if [[ -e trap && "$* " == *"$(<trap) "* ]]; then
      echo $SLURM_JOB_ID >trapped; exec sleep 100
    fi
    exec '{}/nearside-spu' "$@")sh",
                            NEARSIDE_BIN));
  scratch.shell("cp \"$(command -v nearside)\" bin");
}

/// A line of bash that waits for a condition, or for the end of the last background command.
std::string until(const std::string& condition) {
  return fmt::format("\nuntil {} || ! kill -0 $!; do sleep 0.02; done\n", condition);
}

std::string listing(Scratch& scratch, const std::string& folder) {
  return scratch.shell("ls -A " + folder + " | xargs").out;
}

}  // namespace

TEST_CASE("slurm: 200 points give the CSV of a local sweep, also after a job is cancelled") {
  if (!has_slurm()) return;
  PrivateCluster cluster("MaxArraySize=4");
  Scratch scratch;
  const std::string points = " --vary coproc.cores=1,2,3,4" + seeds(50) + small_run;
  REQUIRE(scratch.shell("nearside sweep --out local" + points).status == 0);
  const std::string local = scratch.read("local/results.csv");
  REQUIRE(rows_of(local).size() == 200);

  const Outcome whole = scratch.shell(
      "nearside sweep --out whole --executor slurm --partition short --account physics --time 7 "
      "--mem 100M --sbatch-option comment=hello" +
      points);
  INFO(whole.err);
  REQUIRE(whole.status == 0);
  CHECK(scratch.read("whole/results.csv") == local);
  CHECK(scratch.shell("diff -r local/points whole/points").status == 0);
  CHECK(listing(scratch, "whole") == "points results.csv sweep.lock sweep.version\n");
  const Arguments jobs = cluster.jobs("%P %a %l %m %k");
  CHECK(jobs == Arguments(jobs.size(), "short physics 7:00 100M hello"));
  // Short points share jobs, and those are more than one array may have.
  CHECK(jobs.size() >= 8);
  CHECK(jobs.size() < 100);
  const Arguments tasks = cluster.jobs("%K");
  CHECK(std::set(tasks.begin(), tasks.end()) == std::set<std::string>{"0", "1", "2", "3"});

  // The 66th point is the 6th of its job.
  install_trap(scratch, "coproc.cores=2 --seed=16");
  const std::string sweep =
      "bin/nearside sweep --out cut --executor slurm --points-per-job 20" + points;
  const Outcome cut = scratch.shell(
      sweep + " &" + until("[ -s trapped ]") +
      "scancel $(squeue -h -o '%A %i' | awk -v id=$(<trapped) '$1 == id { print $2 }'); wait $!");
  CHECK(cut.status == 1);
  CHECK_THAT(cut.out, Contains("200 points: 185 simulated, 0 already done, 15 failed"));
  CHECK_THAT(cut.err,
             Contains("The point coproc.cores=2 seed=16 failed") && Contains("was cancelled"));
  CHECK_THAT(scratch.shell("rm trap; " + sweep).out,
             Contains("200 points: 15 simulated, 185 already done, 0 failed"));
  CHECK(scratch.read("cut/results.csv") == local);
}

TEST_CASE("slurm: the command that the docs show") {
  if (!has_slurm()) return;
  const PrivateCluster cluster;
  Scratch scratch;
  scratch.write("study.toml", "scenario = 'spu'\nset.workload.rows = 64\nvary.seed = [1, 2]\n");
  const Outcome outcome = scratch.shell(shown_commands("guide/slurm.md", "--executor"));
  INFO(outcome.err);
  CHECK_THAT(outcome.out, Contains("2 simulated, 0 already done, 0 failed"));
}

TEST_CASE("slurm: no job outlives Ctrl-C, or the run after a sweep that was killed") {
  if (!has_slurm()) return;
  const PrivateCluster cluster;
  Scratch scratch;
  scratch.shell("sbatch --hold --job-name=other --output=/dev/null --wrap true");
  install_trap(scratch, "--seed=3");
  const std::string points = " --out o" + seeds(6) + small_run;
  // The first job hangs at its third point, and the second waits for the node.
  const std::string hanging =
      "rm -f trapped; set -m; bin/nearside sweep --executor slurm --points-per-job 3 "
      "--sbatch-option exclusive" +
      points + " &" + until("[[ -s trapped && $(ls o/points | grep -c record) == 2 ]]");
  const std::string others = "squeue --noheader --format=%j --states=pending,running";

  const Outcome stopped = scratch.shell(hanging + "kill -INT -- -$!; wait $!");
  CHECK(stopped.status == 130);
  CHECK_THAT(stopped.err, Contains("Cancelled this sweep's Slurm jobs"));
  CHECK(scratch.shell(others).out == "other\n");
  CHECK(listing(scratch, "o") == "points sweep.lock sweep.version\n");

  scratch.shell(hanging + "kill -KILL $!; wait");
  CHECK_THAT(scratch.shell(others).out, Contains("nearside-"));
  CHECK_THAT(scratch.shell("rm trap; bin/nearside sweep" + points).out,
             Contains("6 points: 4 simulated, 2 already done, 0 failed"));
  CHECK(scratch.shell(others).out == "other\n");
  CHECK(listing(scratch, "o") == "points results.csv sweep.lock sweep.version\n");
}

// Slurm's shortest limit is a minute, so a cancelled job stands in, with its state reworded.
TEST_CASE("slurm: at a time limit, only a point that had a whole job to itself fails") {
  if (!has_slurm()) return;
  const PrivateCluster cluster("MaxArraySize=0");
  Scratch scratch;
  install_trap(scratch, "--seed=2");
  write_program(scratch, "bin/squeue", "PATH=${PATH#*:} squeue \"$@\" | sed s/CANCELLED/TIMEOUT/");
  const std::string time_out =
      until("[ -s trapped ]") + "job=$(<trapped); rm trapped; scancel $job";
  const Outcome outcome = scratch.shell(
      "PATH=$PWD/bin:$PATH nearside sweep --out o --executor slurm --points-per-job 3" + seeds(3) +
      small_run + " &" + time_out + time_out + "; wait $!");
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, Contains("New jobs take its other points"));
  CHECK_THAT(scratch.read("o/results.csv"), Contains("\n1,ok,") && Contains("\n2,failed,") &&
                                                Contains("\n3,ok,") &&
                                                Contains("reached its time limit; see --time"));
}

TEST_CASE(
    "slurm: odd names stay text, bad points fail as they do locally, and a full queue is waited "
    "for") {
  if (!has_slurm()) return;
  PrivateCluster cluster;
  Scratch scratch;
  const std::string odd =
      "a 'b' \"c\" $(touch pwned) `touch pwned` %j 100% </script>\n#SBATCH --hold";
  scratch.write("name", odd);
  scratch.write(odd + "/$(touch pwned) 'p' %A.csv", "1,2\n3,4\n5,7\n");
  // It refuses all until it has refused a single job, as a limit on submissions might.
  write_program(scratch, "bin/sbatch", R"sh(
    if [[ ! -e $0.open ]]; then
      [[ $* != *--array=0-0* ]] || touch "$0.open"
      echo 'sbatch: error: QOSMaxSubmitJobPerUserLimit' >&2; exit 1
    fi
    PATH=${PATH#*:} exec sbatch "$@")sh");
  const auto sweep = [&scratch](const std::string& options) {
    return scratch.shell(fmt::format(R"sh(name=$(<name); top=$PWD; cd "$name"; mkdir -p "$name"
        cp -n {0}/nearside{{,-spu}} .; PATH=$top/bin:$PATH ./nearside sweep {1} --vary 'workload.k=1,2,3,$(touch pwned)' \
        -- spu --workload knn --input *.csv)sh",
                                     "'" NEARSIDE_BIN "'", options));
  };
  CHECK(sweep("--out local").status == 1);
  const Outcome outcome =
      sweep(R"(--out "$name" --executor slurm --sbatch-option "comment=$name")");
  INFO(outcome.err);
  CHECK_THAT(outcome.out, Contains("4 points: 3 simulated, 0 already done, 1 failed"));
  CHECK_THAT(outcome.err, Contains("Slurm takes no more jobs for now"));
  CHECK(scratch.read(odd + "/" + odd + "/results.csv") == scratch.read(odd + "/local/results.csv"));
  CHECK(cluster.jobs("%T") == Arguments(4, "COMPLETED"));
  CHECK(sweep(R"(--out 'back\slash %j' --executor slurm --points-per-job 4)").status == 1);
  CHECK(scratch.read(odd + "/back\\slash %j/results.csv") ==
        scratch.read(odd + "/local/results.csv"));
  CHECK(scratch.shell("find . -name pwned -o -name '*.log' -o -name 'slurm-*'").out.empty());

  CHECK_THAT(scratch.refusal({"sweep", "--vary=seed=1", "--out=o", "--executor=slurm",
                              "--partition=nowhere", "--", "spu"}),
             Contains("sbatch refused the jobs") && Contains("nowhere"));
  CHECK(listing(scratch, "o") == "points sweep.lock sweep.version\n");
}

TEST_CASE("slurm: bad usage is refused") {
  Scratch scratch;
  use_slurm_conf(scratch.write("slurm.conf", ""));
  const auto refusal = [&scratch](const std::string& options) {
    // With no command of Slurm's on the path.
    const Outcome outcome = scratch.shell(
        "program=$(command -v nearside); PATH=$PWD \"$program\" sweep --vary seed=1 --out o " +
        options + " -- spu");
    CHECK(outcome.status == 2);
    return outcome.err;
  };
  CHECK_THAT(refusal("--executor pbs"), Contains("expected local or slurm"));
  CHECK_THAT(refusal("--mem 1G"), Contains("--mem needs --executor slurm"));
  CHECK_THAT(refusal("--executor slurm --points-per-job 0"),
             Contains("--points-per-job 0: error: expected a whole number"));
  CHECK_THAT(refusal("--executor slurm --sbatch-option arr=1-3"),
             Contains("with a --array of yours"));
  CHECK_THAT(refusal("--executor slurm --sbatch-option='-p short'"), Contains("one long option"));
  CHECK_THAT(refusal("--executor slurm"), Contains("run this where sbatch works"));
}

}  // namespace nearside::test
