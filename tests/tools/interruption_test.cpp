// Signals, full disks and closed streams, with every command.

#include "tests/support/support.hpp"

namespace nearside::test {
namespace {

/// A command that writes files, each of which is there already.
struct Writer {
  const char* command;
  int children = 0;  ///< That it has while it simulates.
  Arguments files;
};

const std::vector<Writer>& writers() {
  static const std::vector<Writer> all{
      {"spu --script work.spu --json j --report h --latency l --vcd v.vcd --perfetto p "
       "--files-read f",
       0,
       {"j", "h", "l", "v.vcd", "v.gtkw", "p", "f"}},
      {"spu --script work.spu --compare --json j --latency l.csv",
       1,
       {"j", "l.host.csv", "l.controller.csv", "l.coproc.csv"}},
      {"breakeven --vary host.cores=1..2 --jobs 2 --json j --report h -- spu --script work.spu",
       1,
       {"j", "h"}},
      {"explain --keys host.cores --jobs 2 --json j --report h -- spu --script work.spu",
       1,
       {"j", "h"}},
      {"reproduce experiment.toml --jobs 2 --json j --report h", 2, {"j", "h"}},
      {"sweep --vary seed=1,2,3 --jobs 2 --out runs --report h -- spu --script work.spu",
       2,
       {"h"}}};
  return all;
}

constexpr const char* one_claim = R"toml(source = "A book"
where = "Page 1"
test = "simulated > published"
scenario = "spu"
script = "work.spu"
runs.few.vary.host.cores = [1, 2]
[[claims]]
id = "mine"
figure = "something"
role = "predicted"
published = 0
simulated = "max(few.time_s)"
)toml";

/// More than a test waits for, yet far fewer than would pass the longest simulated time.
constexpr const char* many_turns = "1e9";

void write_inputs(Scratch& scratch, const char* turns) {
  scratch.write("work.spu", fmt::format("ssd_nand_loops start {} 1\n"
                                        "kernel_add loops 1 instructions 8KiB\nssd_loops_end\n",
                                        turns));
  scratch.write("experiment.toml", one_claim);
}

void write_old_files(Scratch& scratch, const Writer& writer) {
  for (const std::string& file : writer.files) scratch.write(file, "old");
}

/// Those that are hidden, or that only a sweep under way has.
std::string temporary_files(Scratch& scratch) {
  return scratch.shell("find . -name '.nearside-*' -o -name '*.files'").out;
}

void check_old_files(Scratch& scratch, const Writer& writer) {
  for (const std::string& file : writer.files) CHECK(scratch.read(file) == "old");
  CHECK(temporary_files(scratch).empty());
}

/// Bash that starts a command as a terminal would, and waits until it has a hidden file and so many
/// children. It lists them in `children`.
std::string start(const std::string& command, int children) {
  return fmt::format(R"(set -m; ulimit -c 0; env --default-signal {} 2>messages & set +m
    until compgen -G '.nearside-*' >/dev/null &&
        children=($(cat /proc/$!/task/$!/children)) && ((${{#children[@]}} >= {})); do
      kill -0 $! || exit
    done
    )",
                     command, children);
}

/// Bash that ends with that command's status, and prints any of its children that is still there.
constexpr const char* finish = R"(
    wait $!; status=$?
    for child in "${children[@]}"; do kill -KILL "$child" 2>/dev/null && echo "$child"; done
    exit $status)";

/// Bash that makes descriptor 4 a pipe whose reader has gone.
constexpr const char* break_pipe = "mkfifo ../pipe; exec 3<>../pipe 4>../pipe 3<&-; rm ../pipe; ";

/// Its messages go through a pipe, which the limit does not affect.
Outcome with_file_limit(Scratch& scratch, int kibibytes, const std::string& command) {
  return scratch.shell(
      fmt::format("set -o pipefail; (ulimit -f {}; nearside {}) 2>&1 | cat", kibibytes, command));
}

}  // namespace

TEST_CASE("interruption: a signal leaves the old files and no child, and is named") {
  struct Signal {
    const char* kill;
    const char* name;
    int status;
  };
  const Writer& writer = writers().at(GENERATE(range<std::size_t>(0, writers().size())));
  Scratch scratch;
  write_inputs(scratch, many_turns);
  write_old_files(scratch, writer);
  for (const Signal& signal : {Signal{"kill -INT -- -$!", "Ctrl-C (SIGINT)", 130},
                               {"kill -INT $!", "Ctrl-C (SIGINT)", 130},
                               {"kill -TERM $!", "SIGTERM", 143},
                               {"kill -HUP -- -$!", "SIGHUP", 129},
                               {"kill -QUIT $!", "SIGQUIT", 131}}) {
    INFO(writer.command << "\n" << signal.kill);
    const Outcome outcome = scratch.shell(
        start(std::string("nearside ") + writer.command, writer.children) + signal.kill + finish);
    CHECK(outcome.status == signal.status);
    CHECK(outcome.out.empty());
    const bool is_sweep = std::string(writer.command).find("sweep") == 0;
    CHECK(scratch.read("messages") ==
          fmt::format("nearside: stopped by {}.{}\n", signal.name,
                      is_sweep ? " The same command goes on from the finished points." : ""));
    check_old_files(scratch, writer);
  }
}

TEST_CASE("interruption: an ignored signal stays so, and a child that is stopped or killed ends") {
  Scratch scratch;
  write_inputs(scratch, many_turns);
  const std::string comparison = "nearside spu --script work.spu --compare --json j";
  // Of two pending signals the lower comes first.
  CHECK(scratch.shell(start("nohup " + comparison, 1) + "kill -HUP -- -$!; kill $!" + finish)
            .status == 143);

  const Outcome stopped =
      scratch.shell(start(comparison, 1) + "kill -STOP $children; kill $!" + finish);
  CHECK(stopped.status == 143);
  CHECK(stopped.out.empty());

  CHECK(scratch.shell(start(comparison, 1) + "kill $children" + finish).status == 1);
  CHECK(scratch.read("messages") == "nearside: error: a simulation was ended by signal 15\n");
  CHECK(scratch.files() == Arguments{"experiment.toml", "messages", "work.spu"});
}

TEST_CASE("interruption: at a limit on the size of files, none of a command's is replaced") {
  const Writer& writer = writers().at(GENERATE(range<std::size_t>(0, writers().size())));
  // The second has room for the first files, but not for a page or a comparison's JSON.
  const int kibibytes = GENERATE(0, 64);
  INFO(writer.command << " within " << kibibytes << " KiB");
  Scratch scratch;
  write_inputs(scratch, "1");
  write_old_files(scratch, writer);
  const Outcome outcome = with_file_limit(scratch, kibibytes, writer.command);
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.out, Contains("error: cannot write '") && Contains("File too large"));
  check_old_files(scratch, writer);
}

TEST_CASE("interruption: a sweep goes on after a full disk, and a report keeps the old page") {
  Scratch scratch;
  write_inputs(scratch, "1");
  const std::string sweep = " --out runs -- spu --script work.spu";
  REQUIRE(scratch.shell("nearside sweep --vary seed=1,2" + sweep).status == 0);
  const std::string table = scratch.read("runs/results.csv");
  CHECK(with_file_limit(scratch, 1, "sweep --vary seed=1,2,3" + sweep).status == 1);
  CHECK(scratch.read("runs/results.csv.old") == table);
  CHECK(temporary_files(scratch).empty());
  CHECK_THAT(scratch.shell("nearside sweep --vary seed=1,2,3" + sweep).out,
             Contains("1 simulated, 2 already done"));

  const Writer report{"report runs --out h", 0, {"h"}};
  write_old_files(scratch, report);
  CHECK_THAT(with_file_limit(scratch, 1, report.command).out, Contains("cannot write 'h'"));
  check_old_files(scratch, report);
}

TEST_CASE("interruption: a standard output that is full, closed or unread fails every command") {
  Scratch scratch;
  write_inputs(scratch, "1");
  scratch.write("drive.xml",
                "<Execution_Parameter_Set><Device_Parameter_Set/></Execution_Parameter_Set>");
  REQUIRE(scratch.shell("nearside spu --script work.spu --json saved.json").status == 0);
  Arguments commands{"list",
                     "describe spu",
                     "--help",
                     "spu --help",
                     "import mqsim drive.xml",
                     "report saved.json --out -",
                     "spu --script work.spu --check"};
  for (const Writer& writer : writers()) commands.emplace_back(writer.command);
  for (const auto& [redirection, cause] : {std::pair{">/dev/full", "No space left on device"},
                                           {">&-", "Bad file descriptor"},
                                           {">&4", "Broken pipe"}}) {
    for (const std::string& command : commands) {
      INFO(command << " " << redirection);
      const Outcome outcome =
          scratch.shell(fmt::format("{}nearside {} {}", break_pipe, command, redirection));
      CHECK(outcome.status == 1);
      CHECK_THAT(outcome.err, Contains(std::string("cannot write to standard output: ") + cause));
    }
    CHECK(temporary_files(scratch).empty());
  }
}

TEST_CASE("interruption: a run ends with the reader of its trace, and writes no other file") {
  Scratch scratch;
  write_inputs(scratch, many_turns);
  const Writer writer{"nearside spu --script work.spu --latency - --json j", 0, {"j"}};
  write_old_files(scratch, writer);
  for (const char* reader : {" | head -n 1", " >&-"}) {
    const Outcome outcome =
        scratch.shell(std::string("set -o pipefail; ") + writer.command + reader);
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.err, Contains("cannot write to standard output"));
    check_old_files(scratch, writer);
  }
}

TEST_CASE("interruption: messages that cannot be shown stop nothing, and land in no file") {
  const std::string command =
      GENERATE("spu --script work.spu --json j --vcd v.vcd --vcd-window 1s..",
               "explain --keys host.cores --json j --report h -- spu --script work.spu",
               "sweep --vary seed=1,2 --out runs --report j -- spu --script work.spu");
  Scratch scratch;
  write_inputs(scratch, "1");
  const Outcome usual = scratch.shell("nearside " + command);
  REQUIRE(usual.status == 0);
  REQUIRE(!usual.err.empty());
  const std::string file = scratch.read("j");
  for (const char* redirection : {"2>/dev/full", "2>&-", "2>&4", "<&- 2>&-"}) {
    INFO(command << " " << redirection);
    const Outcome outcome = scratch.shell(
        fmt::format("rm -rf j runs; {}nearside {} {}", break_pipe, command, redirection));
    CHECK(outcome.status == 0);
    CHECK(outcome.out == usual.out);
    CHECK((scratch.read("j") == file));
  }
}

}  // namespace nearside::test
