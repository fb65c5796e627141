#include <map>

#include "tests/support/requests.hpp"

namespace nearside::test {
namespace {

LoggedRun replay(const std::string& text, const Arguments& settings = {}) {
  Scratch scratch;
  scratch.write("t.trace", text);
  return {scratch, {"--trace", "t.trace"}, settings};
}

/// In each format, a read of 4 KiB at 1 MiB and, two seconds later, a write of 1 KiB at 8 KiB.
const std::map<std::string, std::string>& two_requests() {
  static const std::map<std::string, std::string> traces{
      {"mqsim", "5000000000 3 2048 8 1\n7000000000 3 16 2 0"},
      {"disksim", "5000.250000\t3\t2048\t8\t1\n7000.250000\t3\t16\t2\ta\n"},
      {"validate", "R Miss 2048 8 1500000.0 500000.0\nW Hit 16 2 100.0 100.0\n"},
      {"msr",
       "128166372003061629,hm,1,Read,1048576,4096,1331\n128166372023061629,hm,1,Write,8192,1024,"
       "9\n"},
      {"spc", "3,2048,4096,R,0.551706\n3,16,1024,w,2.551706,extra\n"},
      {"blkparse",
       "  8,0  1  1  0.500000000  77  Q   R 2048 + 8 [my app]\n  8,0  1  2  0.500001000  77  D   R "
       "2048 + 8 [my app]\n"
       "  8,0  1  0  0.600000000   0  m   N cfq77 idle\n  8,0  0  3  2.500000000  77  Q  WS 16 + 2 "
       "[my app]\n"
       "CPU0 (8,0):\n Reads Queued: 1, 4KiB\n\nEvents (8,0): 4 entries\n"},
      {"fio",
       "fio version 3 iolog\n1 /dev/sda add\n2 /dev/sda open\n9 /dev/sda read 1048576 4096\n"
       "2000009 /dev/sda write 8192 1024\n2000010 /dev/sda close\n"},
      {"alibaba",
       "device_id,opcode,offset,length,timestamp\n3,R,1048576,4096,1577808000000626\n"
       "3,W,8192,1024,1577808002000626\n"},
      {"tencent", "1538323200,2048,8,0,1283\r\n1538323202,16,2,1,1283\r\n"},
  };
  return traces;
}

constexpr const char* the_two_requests = "read 1048576+4096, write 8192+1024";

}  // namespace

TEST_CASE("replay: every format, detected or named, plain or gzipped") {
  for (const auto& [format, text] : two_requests()) {
    INFO(format);
    Scratch scratch;
    scratch.write("t", text);
    REQUIRE(scratch.shell("gzip -k t").status == 0);
    for (const Arguments& source :
         {Arguments{"--trace", "t"}, {"--trace", "t.gz", "--format", format}}) {
      const LoggedRun run(scratch, source, {"trace.loop=open"});
      CHECK(run.warnings.empty());
      CHECK(run.in_words() == the_two_requests);
      CHECK(run.requests.at(0).start == 0);
      CHECK(run.requests.at(1).start == near(2));
    }
  }
}

TEST_CASE("replay: a table as a spreadsheet saves it") {
  CHECK(replay("\xef\xbb\xbf# "
               "exported\nASU;LBA;Size;Opcode;Timestamp\n\"3\";2048;4096;\"r\";0,5;;\n;;;;\n"
               "3;16;1024;w;2,5\n")
            .in_words() == the_two_requests);
  CHECK(replay("7, 2048, 8, 0, 1\n9, 16, 2, 1, 1\n").in_words() == the_two_requests);
}

TEST_CASE("replay: the real traces have the requests that their makers count") {
  const auto data = data_folder();
  if (!data) return;
  for (const auto& [file, count] : {std::pair{"traces/tpcc-small.trace", 6999},
                                    {"traces/disksim-ascii.trace", 5000},
                                    {"traces/blkparse-sample.txt", 963},
                                    {"traces/fio-v3.iolog", 2000},
                                    {"disks/atlas10k/atlas10k.trace", 10000}}) {
    Scratch scratch;
    CHECK(LoggedRun(scratch, {"--trace", *data / file}).figure("count") == count);
  }
}

TEST_CASE("replay: a validation trace thinks after each completion, outside its latencies") {
  const LoggedRun run =
      replay("R Hit 0 8 1.0 300.0\nR Hit 64 8 9000.0 700.0\nR Hit 128 8 1.0 5000000.0\n");
  REQUIRE(run.requests.size() == 3);
  CHECK(run.requests[1].start == near(run.requests[0].end + 300e-6));
  CHECK(run.requests[2].start == near(run.requests[1].end + 700e-6));
  CHECK(run.requests[2].latency == near(run.requests[0].latency));
  CHECK(seconds_of(run.result) == near(run.requests[2].end));
}

TEST_CASE("replay: flushes, trims and waits") {
  const LoggedRun log = replay(
      "fio version 2 iolog\nf add\nf open\nf write 0 512\nf sync 0 0\n"
      "f wait 500000 0\nf trim 4096 8192\nf close\n");
  CHECK(log.in_words() == "write 0+512, flush 0+0, trim 4096+8192");
  CHECK(log.requests.back().start == near(0.5));
  CHECK(log.figure("bytes") == 512);

  const std::string events =
      "8,0 0 1 0.1 9 Q FWS [jbd2]\n8,0 0 2 0.2 9 Q FWFS 8 + 8 [jbd2]\n8,0 0 3 0.3 9 Q DS 64 + 16 "
      "[fstrim]\n"
      "8,0 0 4 0.4 9 D W 8 + 24 [jbd2]\n8,0 0 5 0.5 9 D R 36 (12 00 ..) [smartd]\n";
  CHECK(replay(events, {"trace.loop=closed"}).in_words() ==
        "flush 0+0, flush 0+0, write 4096+4096, trim 32768+8192");
  const LoggedRun issued = replay(events, {"trace.event=issued"});
  CHECK(issued.in_words() == "write 4096+12288");
  CHECK_THAT(issued.warnings, Contains("left out 1 command"));
}

TEST_CASE("replay: speed, repeats and loops") {
  const std::string trace = "10,0,8,0,1\n12,8,8,0,1\n11,16,8,0,1\n16,24,8,0,1\n";
  std::vector<double> starts;
  for (const Issued& request :
       replay(trace, {"trace.speed=2", "trace.repeats=2", "trace.tick=0s"}).requests)
    starts.push_back(request.start);
  CHECK(starts == std::vector<double>{0, 1, 1, 3, 4, 5, 5, 7});
  const LoggedRun closed = replay(trace, {"trace.loop=closed", "trace.depth=2", "trace.repeats=5"});
  CHECK(closed.figure("count") == 20);
  CHECK(closed.depth() == 2);
  CHECK(seconds_of(closed.result) < 0.001);
}

TEST_CASE("replay: in an open loop, the wait for room counts in the latency") {
  const LoggedRun run =
      replay("0,0,8,0,1\n0,8,8,0,1\n0,16,8,0,1\n", {"trace.depth=1", "trace.tick=0s"});
  CHECK(run.requests.at(2).latency == near(3 * run.requests.at(0).latency));
}

TEST_CASE("replay: folding gives one warning with the count, or is refused") {
  const std::string trace = "a,R,0,512,1\nb,R,512,512,2\na,R,1099511631872,512,3\na,R,1024,512,4\n";
  const LoggedRun folded = replay(trace, {"trace.repeats=2", "trace.loop=closed"});
  CHECK(folded.figure("count") == 8);
  CHECK_THAT(folded.warnings, Contains("t.trace: warning: folded 2 of 4 requests"));
  CHECK(std::count(folded.warnings.begin(), folded.warnings.end(), '\n') == 1);
  const LoggedRun chosen = replay(trace, {"trace.device=b", "trace.strict=true"});
  CHECK(chosen.in_words() == "read 512+512");
  CHECK(chosen.warnings.empty());

  Scratch scratch;
  scratch.write("t", trace);
  const auto refusal = [&scratch](const std::string& device) {
    return scratch.refusal(
        {"spu", "--trace", "t", "--set", "trace.strict=true", "--set", "trace.device=" + device});
  };
  CHECK_THAT(refusal(""), Contains("t:2: error: 'b' is a second device"));
  CHECK_THAT(refusal("a"), Contains("t:3: error: the request reaches past the end"));
  CHECK_THAT(refusal("c"), Contains("the trace has only 'a' and 'b'"));
}

TEST_CASE("replay: a bad line in any format is refused with its number, by --check too") {
  Scratch scratch;
  for (const auto& [format, text] : two_requests()) {
    INFO(format);
    const std::size_t second_line = text.find('\n') + 1;
    scratch.write("t", text.substr(0, second_line) + "12 lost\n" + text.substr(second_line));
    CHECK_THAT(scratch.refusal({"spu", "--trace", "t", "--check"}), Contains("t:2"));
    scratch.write("t", "\n# nothing\n");
    CHECK_THAT(scratch.refusal({"spu", "--trace", "t", "--format", format}),
               Contains("t: error: the ") && Contains("is empty"));
  }
}

TEST_CASE("replay: what is wrong with a trace is named") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"1000 0 0 8 1\n2000 0 -8 8 1\n", "t:2:8: error: the sector must be a whole number"},
      {"1000 0 0 8 1\n2000 0 8 8 2\n", "t:2:12: error: expected 1 for a read or 0 for a write"},
      {"1000 0 0 8 1\n2000 0 8 0 1\n", "t:2: error: the request is for no bytes"},
      {"1000 0 0 8 1\n2000 0 8 8\n", "t:2: error: the line has 4 fields"},
      {"1000 0 99999999999999999 8 1\n", "t:1:8: error: the sector is more bytes than 64 bits"},
      {"1000 0 0 9999999999999 1\n", "more than the whole storage"},
      {"0,0,8,0,1\n9000000,0,8,0,1\n", "t:2: error: this is 104.2 days into the tencent trace"},
      {"1 0 0 8 1\n2 0 8 8 1\n", "the format is ambiguous"},
      {"a,R,0,512,1\n#N/A,R,0,512,#N/A\n", "t:2:14: error: expected a time"},
      {"1.28166e+17,hm,1,Read,0,512,1\n", "t:1:1: error: expected all the digits"},
      {"fio version 2 iolog\nf add\n", "the trace is empty"},
      {"hello 1\n", "t:1: error: this is not a line of a known trace format"},
  };
  Scratch scratch;
  for (const auto& [text, message] : cases) {
    scratch.write("t", text);
    CHECK_THAT(scratch.refusal({"spu", "--trace", "t"}), Contains(message));
  }
  CHECK_THAT(replay("1000 0 0 8 1\n2000 0 8 0 1\n", {"trace.skip_empty=true"}).warnings,
             Contains("left out 1 command"));
  CHECK_THAT(scratch.refusal({"spu", "--set", "trace.speed=2"}),
             Contains("no trace is being replayed"));
}

TEST_CASE("replay: a trace streams from a pipe, in less memory than it has text") {
  Scratch scratch;
  const std::string limit = under_address_sanitizer ? "" : "ulimit -v 100000; ";
  const Outcome outcome =
      scratch.shell(limit +
                    "yes \"1000 0 0 8 1 $(printf %4000s)\" | head -n 50000 | "
                    "nearside run --config host-ssd --trace /dev/stdin --json -");
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  CHECK(Json::parse(outcome.out).at("requests").at("count") == 50000);
}

TEST_CASE("trace: two that were joined end to end get a warning") {
  std::string half;
  for (int line = 0; line < 150; ++line) half += fmt::format("{}.5 0 {} 8 1\n", line, 8 * line);
  Scratch scratch;
  CHECK(LoggedRun(scratch, {"--trace", scratch.write("one", half)}).warnings.empty());
  CHECK_THAT(LoggedRun(scratch, {"--trace", scratch.write("two", half + half)}).warnings,
             Contains("time steps back by up to 149 ms for 149 requests"));
}

}  // namespace nearside::test
