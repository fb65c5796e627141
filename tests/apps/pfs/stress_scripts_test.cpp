// The micro-benchmarks of the Open Ethernet Drive study, as scripts on its three machines.

#include <algorithm>
#include <map>

#include "tests/support/oed.hpp"

namespace nearside::test {
namespace {

/// The seconds of each phase of a script, by machine.
class StressTimes {
 public:
  explicit StressTimes(const std::string& kind) {
    const std::string script = source_folder() / "configs/scripts" / ("stress-" + kind + ".spu");
    for (const std::string machine : {"gen1", "gen2", "server"}) {
      const Outcome outcome = Scratch().nearside({"oed", "--config", "oed-" + machine, "--script",
                                                  script, "--on", "drive", "--json", "-"});
      INFO(outcome.err);
      REQUIRE(outcome.status == 0);
      const Json result = Json::parse(outcome.out);
      for (const Json& phase : result.at("phases"))
        seconds_[phase.at("name")][machine] = phase.at("time_s");
    }
  }

  [[nodiscard]] double of(const std::string& phase, const std::string& machine) const {
    return seconds_.at(phase).at(machine);
  }
  [[nodiscard]] double speed_up(const std::string& phase, const std::string& fast,
                                const std::string& slow) const {
    return of(phase, slow) / of(phase, fast);
  }

  /// The least and the greatest over the phases, as the docs give them.
  [[nodiscard]] std::string speed_ups(const std::string& fast, const std::string& slow) const {
    std::vector<double> all;
    all.reserve(seconds_.size());
    for (const auto& phase : seconds_) all.push_back(speed_up(phase.first, fast, slow));
    std::sort(all.begin(), all.end());
    const std::string least = fmt::format("{:.1f}", all.front());
    const std::string greatest = fmt::format("{:.1f}", all.back());
    return least == greatest ? least : least + " to " + greatest;
  }

 private:
  std::map<std::string, std::map<std::string, double>> seconds_;
};

TEST_CASE("stress scripts: the presets have the paper's ratios that they were given") {
  const StressTimes cache("cache");
  for (const char* phase : {"sort", "copy"})
    CHECK(cache.speed_up(phase, "gen2", "gen1") == near(2.7, 0.01));
  const StressTimes memory("memory");
  for (const char* phase : {"fill", "copy", "pipe"}) {
    CHECK(memory.speed_up(phase, "gen2", "gen1") == near(1.5, 0.01));
    CHECK(memory.speed_up(phase, "server", "gen2") == near(2, 0.01));
  }
  // One channel of DDR2-667 moves 8 bytes at a time.
  CHECK(memory.of("fill", "server") == near((64 << 20) / (667e6 * 8), 0.01));
}

TEST_CASE(
    "stress scripts: the link bounds a stream, and the first generation's core slows datagrams") {
  const StressTimes network("network");
  for (const char* machine : {"gen1", "gen2", "server"})
    CHECK(network.of("stream", machine) == near((16 << 20) / (125e6 * 1460 / 1538), 0.01));
  // A round trip costs the drive two messages of 5,000 cycles and one for each byte.
  const double cycles = 100 * 2 * (5000 + 1024 + 16);
  CHECK(network.of("datagrams", "gen1") - network.of("datagrams", "gen2") ==
        near((cycles / 1e9) - (cycles / 2.2e9), 0.02));
}

TEST_CASE("stress scripts: the docs' table is what they give") {
  const std::string page = read_file(source_folder() / "docs/models/oed.md");
  for (const std::string kind : {"cpu", "cache", "memory", "network"}) {
    const StressTimes times(kind);
    const std::size_t row = page.find("| `stress-" + kind + "`");
    REQUIRE(row != std::string::npos);
    const std::string line = page.substr(row, page.find('\n', row) - row);
    CHECK_THAT(line, Contains("| " + times.speed_ups("gen2", "gen1") + " |") &&
                         Contains("| " + times.speed_ups("server", "gen2") + " |"));
  }
}

}  // namespace
}  // namespace nearside::test
