// Layouts and units of traces, and the forms in which blkparse writes.

#include "tests/support/requests.hpp"

namespace nearside::test {
namespace {

LoggedRun replay_of(const std::string& text, const Arguments& settings = {}) {
  Scratch scratch;
  return {scratch, {"--trace", scratch.write("t", text)}, settings};
}

std::string refusal_of(const std::string& text, const std::string& setting = "trace.speed=1") {
  Scratch scratch;
  return scratch.refusal({"spu", "--trace", scratch.write("t", text), "--set", setting});
}

template <class Line>
std::string lines_of(int count, Line line) {
  std::string text;
  for (int each = 0; each < count; ++each) text += line(each) + "\n";
  return text;
}

}  // namespace

TEST_CASE("trace layouts: a user's own columns, units and words") {
  const std::string text = "version,time,op,size,lbn\n1,100,2A,4096,800\n1,102,28,8192,1600\n";
  Arguments keys{"trace.columns=[skip,time,operation,size,offset]", "trace.writes=[2a]",
                 "trace.reads=[28]", "trace.time_unit=1ms", "trace.offset_unit=512B"};
  const LoggedRun run = replay_of(text, keys);
  CHECK(run.in_words() == "write 409600+4096, read 819200+8192");
  CHECK(run.requests.back().start == near(0.002));
  CHECK_THAT(run.result.at("title").get<std::string>(),
             Contains("times in 1 ms, offsets in 512 B, sizes in bytes"));

  // Without times, one follows another.
  const LoggedRun closed =
      replay_of("r 0 4096\nw 4096 4096\n", {"trace.columns=[operation,offset,size]"});
  CHECK(closed.requests.back().start == closed.requests.front().end);

  CHECK_THAT(refusal_of(text), Contains("trace.columns"));
  CHECK_THAT(refusal_of(text, keys[0]),
             Contains("t:2:7: error") && Contains("trace.reads and trace.writes"));
  CHECK_THAT(refusal_of(text, "trace.columns=[time,size]"),
             Contains("one column each of operation, offset and size"));
}

TEST_CASE("trace layouts: Systor's and FIU's") {
  const LoggedRun systor = replay_of(
      "Timestamp,Response,IOType,LUN,Offset,Size\n1456135200.013118000,0.000500000,R,2,1048576,"
      "131072\n"
      "1456135200.014118000,,,2,0,512\n1456135200.113118000,0.000300000,W,2,4096,4096\n");
  CHECK(systor.in_words() == "read 1048576+131072, write 4096+4096");
  CHECK(systor.requests.back().start == near(0.1));
  const LoggedRun fiu =
      replay_of("1000000000 411 gzip 2048 8 R 6 0 0a11\n1002000000 411 gzip 4096 16 W 6 0 ffee\n");
  CHECK(fiu.in_words() == "read 1048576+4096, write 2097152+8192");
  CHECK(fiu.requests.back().start == near(0.002));
}

TEST_CASE("trace layouts: numbers that contradict a unit are refused until a key settles it") {
  const std::string bytes =
      lines_of(20, [](int n) { return fmt::format("{}.5 0 {} 4096 1", n, n * 8192); });
  CHECK_THAT(refusal_of(bytes), Contains("can mean 4096 B or 2 MiB"));
  CHECK(replay_of(bytes, {"trace.offset_unit=1B", "trace.size_unit=1B"}).figure("bytes") ==
        20 * 4096);

  const std::string seconds = lines_of(
      11, [](int n) { return fmt::format("{:.9f} 0 {} 8 1", 50 + (n * 0.010000137), n * 8); });
  CHECK_THAT(refusal_of(seconds),
             Contains("10 us apart") && Contains("10 ms apart") && Contains("trace.time_unit"));
  CHECK(replay_of(seconds, {"trace.time_unit=1s"}).requests.back().start == near(0.1, 1e-4));

  const std::string sectors =
      lines_of(20, [](int n) { return fmt::format("0,R,{},8,{}", n * 8, n * 100); });
  CHECK_THAT(refusal_of(sectors), Contains("may be sectors and not bytes"));
  const std::string nanoseconds =
      lines_of(20, [](int n) { return fmt::format("0,{},4096,r,{}", n * 8, n * 100'000); });
  CHECK_THAT(refusal_of(nanoseconds), Contains("trace.time_unit"));
}

TEST_CASE("trace layouts: requests are spread over the tick of a coarse clock") {
  const std::string text = lines_of(6, [](int n) {
    return fmt::format("{},{},8,0,1283", n < 4 ? 1538323200 : 1538323203, n * 8);
  });
  std::vector<double> starts;
  for (const Issued& request : replay_of(text).requests) starts.push_back(request.start);
  CHECK(starts == std::vector{0.0, 0.25, 0.5, 0.75, 3.0, 3.5});
  CHECK(replay_of(text, {"trace.tick=0s"}).requests.at(3).start == 0);
  CHECK(replay_of(text, {"trace.speed=2"}).requests.at(3).start == 0.375);
}

TEST_CASE("trace layouts: blkparse's completions, elapsed times, passed commands and reports") {
  CHECK(replay_of("8,0 1 1 0.000000000 0 C WS 2048 + 8 (   90000) [0]\n8,0 1 2 0.001000000 0 C WS "
                  "2048 [0]\n"
                  "8,0 1 3 0.002000000 0 C R (12 00 00 00 24 00 ..) [0]\n")
            .in_words() == "write 1048576+4096");
  CHECK(replay_of("8,0 0 1 0.000000000 100 D R 2048 + 8 (   10000) [app]\n8,0 0 2 0.000100000 200 "
                  "D R 512 [smartd]\n"
                  "8,0 0 3 0.000200000 100 D FWS (10000000) [app]\n"
                  "Web Content (100, ...)\n Reads Queued: 1, 4KiB\t Writes Queued: 0, 0KiB\n"
                  "CPU0 (8,0):\n IO unplugs: 0\n\nThroughput (R/W): 0KiB/s / 0KiB/s\nEvents (8,0): "
                  "3 entries\n")
            .in_words() == "read 1048576+4096, flush 0+0");
}

TEST_CASE("trace layouts: a header or a date that contradicts the format is refused") {
  const auto rows = [](const char* pattern) {
    return lines_of(20, [pattern](int n) { return fmt::format(fmt::runtime(pattern), n + 10); });
  };
  const std::string mqsim = rows("{0}000 0 {0}1 8 1");
  const std::vector<std::pair<std::string, std::string>> cases{
      {"time dev lba sectors is_write\n" + mqsim, "1 is a read in the mqsim format"},
      {"time_us dev lba sectors type\n" + mqsim, "one such as 1 us"},
      {rows("15383232000{0},{0}1,8,0,1283"), "one such as 1 ms"},
      {rows("3,R,8192,4096,15778080000{0}134364"), "one such as 1 ns"},
      {rows("0.0{0}134 0 {0}1 8 1"), "one such as 1 s"},
      {rows("{0}000 0 {0}1 4096 1"), "can mean 4096 B or 2 MiB"}};
  for (const auto& [text, message] : cases) CHECK_THAT(refusal_of(text), Contains(message));

  CHECK(replay_of(",t,op,at,size\n0,1,r,0,4096\n1,2,w,512,4096\n",
                  {"trace.columns=[skip,time,operation,offset,size]"})
            .in_words() == "read 0+4096, write 512+4096");
}

}  // namespace nearside::test
