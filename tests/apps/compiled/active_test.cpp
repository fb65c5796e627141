// The remote procedures of nearside/active.h.

#include <algorithm>
#include <sstream>

#include "tests/apps/compiled/runs.hpp"

namespace nearside::test {
namespace {

Arguments requests_program(const Arguments& more = {}) {
  return Arguments{"midas", "--program", test_guest("requests")} + more;
}

Arguments sorted_lines(const Json& result) {
  std::istringstream text(printed_by(result));
  Arguments lines;
  for (std::string line; std::getline(text, line);) lines.push_back(line);
  std::sort(lines.begin(), lines.end());
  return lines;
}

}  // namespace

TEST_CASE("active: each element has a process of its own, which lasts from request to request") {
  if (!has_guest_compiler()) return;
  Scratch scratch;
  const Arguments array{"drive.count=2", "controller.enabled=true"};
  const auto replies = [&](const char* place, const char* task) {
    return sorted_lines(result_of(scratch, requests_program({"--on", place}), array, {task}));
  };
  CHECK(replies("drive", "twice") == Arguments{"2:hi 2.1", "2:hi 2.2", "3:hi 3.1", "3:hi 3.2"});
  CHECK(replies("controller", "twice") == Arguments{"1:hi 1.1", "1:hi 1.2"});
  CHECK(replies("host", "twice").empty());
  CHECK(replies("drive", "through") == Arguments{"1:hi 2.1", "1:hi 3.1"});
  CHECK(printed_by(result_of(scratch, requests_program(), {}, {"print", "4"})) == "from 6");
}

TEST_CASE("active: a request for all reaches a process on every core of the placement") {
  if (!has_guest_compiler()) return;
  Scratch scratch;
  const auto replies = [&](const char* place, const char* task) {
    return sorted_lines(result_of(scratch, requests_program({"--on", place}),
                                  {"drive.count=2", "drive.cpu.cores=2", "host.cores=3"}, {task}));
  };
  CHECK(replies("host", "ranks") == Arguments{"0:0 of 3, 1", "0:0 of 3, 2", "0:1 of 3, 1",
                                              "0:1 of 3, 2", "0:2 of 3, 1", "0:2 of 3, 2"});
  CHECK(replies("drive", "ranks") == Arguments{"2:0 of 2, 1", "2:0 of 2, 2", "2:1 of 2, 1",
                                               "2:1 of 2, 2", "3:0 of 2, 1", "3:0 of 2, 2",
                                               "3:1 of 2, 1", "3:1 of 2, 2"});
  CHECK(replies("host", "first") == Arguments{"0:0 of 3, 1", "0:0 of 3, 2"});
}

TEST_CASE("active: the cores of a node share its memory, and the pages that they only read") {
  if (!has_guest_compiler()) return;
  Scratch scratch;
  const auto fill = [&scratch](const Arguments& settings, const char* field) {
    return core_figure(
        result_of(scratch, requests_program(), settings + Arguments{"drive.count=1"}, {"fill"}),
        "drive", field);
  };
  constexpr double buffer = 1 << 20U;
  const double alone = fill({}, "memory_bytes");
  const double more = (fill({"drive.cpu.cores=4"}, "memory_bytes") - alone) / 3;
  CHECK(more > buffer);
  CHECK(more - buffer < (alone - buffer) / 2);
  CHECK(fill({"drive.dram.capacity=2MiB"}, "swapped_out_bytes") == 0);
  CHECK(fill({"drive.dram.capacity=2MiB", "drive.cpu.cores=4"}, "swapped_out_bytes") > 2 * buffer);
}

TEST_CASE("active: a disk reads its own units of a striped file, and nothing from the others") {
  if (!has_guest_compiler()) return;
  Scratch scratch;
  const std::string a(1024, 'a');
  const std::string b(1024, 'b');
  const std::string c(1024, 'c');
  scratch.write("data", a + b + c + "end");
  const Arguments parts{"2:" + b + "end", "3:", "4:" + a + c, "begins on 4"};
  for (const char* layout : {"files.layout=striped", "files.layout=random"}) {
    const Json run = result_of(scratch, requests_program({"--input", "data"}),
                               {layout, "files.unit=1KiB", "drive.count=3", "files.drives=[2,0]"},
                               {"parts", "data"});
    CHECK(sorted_lines(run) == parts);
    CHECK(figure(run, "network.to_drive0", "bytes") < 100);
  }
}

TEST_CASE("active: a request takes the network's latency, and its size over a link's share") {
  if (!has_guest_compiler()) return;
  Scratch scratch;
  for (const double size : {1000.0, 1e6}) {
    const Json run = result_of(scratch, requests_program(),
                               {"host.dram.bandwidth=1PB/s", "drive.dram.bandwidth=1PB/s"},
                               {"time", fmt::format("{:.0f}", size)});
    CHECK(std::stod(printed_by(run)) == near(0.18e-3 + ((size + 8 + 1) / (533e6 / 9)), 0.02));
  }
}

TEST_CASE("active: misuse ends the run with the node and the cause") {
  if (!has_guest_compiler()) return;
  Scratch scratch;
  const std::vector<std::pair<Arguments, std::string>> cases{
      {{"outside"}, "on host: AS_COMPUTE_DONE is called outside a procedure"},
      {{"late", "1"}, "on drive 1: AS_DATA_READY is called after AS_COMPUTE_DONE"},
      {{"exit", "2"}, "on drive 2: it exited with status 7 within a procedure"},
      {{"all", "2"}, "on drive 2: AS_COMPUTE_ON_ALL is called outside main"},
      {{"wild", "3"}, "8 bytes at 0x10"},
      {{"large", "0"}, "room for 10 bytes, but drive 0 sent 100"},
      {{"print", "8"}, "AS_DISK(8), but this system has no such processor"},
      {{"through"}, "AS_CONTROLLER, but"},
      {{"circle", "0"}, "on drive 0: AS_COMPUTE_REQUEST would deadlock"},
      {{"ping", "0"}, "on drive 1: AS_COMPUTE_REQUEST would deadlock: drive 0"},
      {{"flood", "0"}, "program.memory_limit"}};
  for (const auto& [arguments, cause] : cases) {
    CHECK_THAT(failure_of(scratch, requests_program(), {"program.memory_limit=32MiB"}, arguments),
               Contains(cause));
  }
  CHECK_THAT(failure_of(scratch, requests_program(), {"drive.cpu.enabled=false"}, {"print", "0"}),
             Contains("no such processor"));
}

}  // namespace nearside::test
