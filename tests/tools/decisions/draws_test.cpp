#include <cmath>
#include <map>
#include <set>

#include "tests/tools/decisions/kernel.hpp"

namespace nearside::test {
namespace {

Json draws_of(Scratch& scratch, const std::string& options) {
  scratch.write("scan.spu", scan_script);
  return findings_of(scratch, "explain --keys host.clock " + options, "sensitivity").at("draws");
}

}  // namespace

TEST_CASE("explain --draws: shares and intervals are those of the formula") {
  // The link holds the host back, and their clock the coprocessors, so the speed-up is the clock
  // over that of the break-even. A quarter of this range, in logarithms, lies below that.
  Scratch scratch;
  const std::string run =
      "--metric time --placements host,coproc spu --script scan.spu --set script.size=4MiB ";
  scratch.write("scan.spu", scan_script);
  const double even =
      findings_of(scratch, "breakeven --vary coproc.clock=5MHz..100MHz " + run, "breakeven")
          .at("crossings")
          .at(0)
          .at("value");
  const Json draws = draws_of(
      scratch,
      fmt::format("--draws 120 --spread 1 --range coproc.clock={}Hz..{}Hz --report page.html {}",
                  even / std::sqrt(2), even * std::sqrt(8), run));
  CHECK(draws.at("ranges").size() == 1);
  const Json& host = draws.at("standings").at("time").at(0);
  const Json& coproc = draws.at("standings").at("time").at(1);
  CHECK(coproc.at("wins_low") < 0.75);
  CHECK(coproc.at("wins_high") > 0.75);
  CHECK(coproc.at("wins_high").get<double>() - coproc.at("wins_low").get<double>() < 0.17);
  CHECK(host.at("wins").get<double>() + coproc.at("wins").get<double>() +
            draws.at("level").at("time").get<double>() ==
        near(1));
  CHECK(coproc.at("gain").at("low") == near(std::pow(4, 0.05) / std::sqrt(2), 0.12));
  CHECK(coproc.at("gain").at("high") == near(std::pow(4, 0.95) / std::sqrt(2), 0.12));
  CHECK_THAT(scratch.read("page.html"), Contains("Distribution of the speed-up over host"));
}

TEST_CASE("explain --draws: guesses are drawn within their bounds, and known values stay") {
  Scratch scratch;
  scratch.write("system.toml", R"(extends = "pcie4-tlc"
    ssd.read_time = { value = ["40us", "80us", "120us"], source = "fitted" }
    ssd.program_time = { value = "500us", source = "datasheet" }
    ssd.channels = { value = 1, source = "assumed" }
    ssd.erase_time = "3ms")");
  const std::string options =
      "--draws 10 run --config system.toml --script scan.spu --set script.size=1MiB";
  const Json draws = draws_of(scratch, options);
  CHECK(draws == draws_of(scratch, "--jobs 1 " + options));
  std::map<std::string, Json> ranges;
  for (const Json& range : draws.at("ranges")) ranges[range.at("key")] = range;
  CHECK(ranges.at("ssd.read_time").at("low") == "[20us,40us,60us]");
  CHECK(ranges.at("ssd.channels").at("low") == "1");
  CHECK(ranges.at("ssd.channels").at("high") == "2");
  for (const char* key :
       {"ssd.program_time", "ssd.erase_time", "ssd.page_size", "drive.count", "script.size"})
    CHECK(ranges.count(key) == 0);
  std::set<std::string> times;
  for (const Json& point : draws.at("points"))
    times.insert(point.at("set").at("ssd.read_time").get<std::string>());
  CHECK(times.size() == 10);
}

TEST_CASE("explain --draws: values that clash are drawn again, and bad ranges are refused") {
  Scratch scratch;
  const Json disks =
      draws_of(scratch, "--draws 6 midas --on host --workload kmeans --set workload.points=500");
  CHECK(disks.at("points").size() == 6);
  const auto refusal = [&scratch](const Arguments& options) {
    return scratch.refusal(Arguments{"explain", "spu", "--script", "scan.spu", "--on", "host"} +
                           options);
  };
  CHECK_THAT(refusal({"--draws", "5", "--range", "ssd.chanels=1..2"}), Contains("ssd.channels"));
  CHECK_THAT(refusal({"--draws", "5", "--range", "ssd.read_time=20s..30s"}),
             Contains("out of range"));
  CHECK_THAT(refusal({"--draws", "5", "--spread", "1"}), Contains("no value has a range"));
  CHECK_THAT(refusal({"--spread", "3"}), Contains("need --draws"));
}

}  // namespace nearside::test
