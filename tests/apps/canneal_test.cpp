#include <cstdlib>
#include <map>
#include <set>

#include "apps/datasets/name_numbers.hpp"
#include "apps/datasets/netlist.hpp"
#include "platform/core/random.hpp"
#include "tests/support/support.hpp"

namespace nearside::test {
namespace {

Netlist netlist_in(const std::string& text) {
  TextReader reader("a.nets", text);
  return read_netlist(reader);
}

std::uint64_t programs(const Json& result) {
  return result.at("flash").at("pages_programmed");
}

}  // namespace

TEST_CASE("names: each keeps the number of its first mention, as in a map") {
  Random random(1);
  NameNumbers numbers;
  std::map<std::string, std::size_t> expected;
  std::size_t wrong = 0;
  // So many that some share a hash.
  for (int mention = 0; mention < 400000; ++mention) {
    const std::string name = std::to_string(random.below(500000));
    if (numbers.number_of(name) != expected.emplace(name, expected.size()).first->second) ++wrong;
  }
  const std::vector<std::string> names = std::move(numbers).names();
  REQUIRE(names.size() == expected.size());
  for (const auto& [name, number] : expected) wrong += names[number] == name ? 0 : 1;
  CHECK(wrong == 0);
}

TEST_CASE("canneal: the costs are the wire lengths of the first and the last layout") {
  // A chain of 30 that is listed out of order, with a loop and a double wire.
  std::vector<std::pair<std::string, std::string>> wires{{"e0", "e0"}, {"e0", "e7"}};
  std::string text = "30 5 8\ne0 1 e0 e7 e7 END\n";
  for (int i = 1; i < 30; ++i) text += fmt::format("e{} 2 e{} END\n", i, (i + 7) % 30);
  for (int i = 0; i < 30; ++i)
    wires.emplace_back(fmt::format("e{}", i), fmt::format("e{}", (i + 7) % 30));
  Scratch scratch;
  scratch.write("a.nets", text);
  const Json answer =
      scratch
          .workload("canneal",
                    {"workload.temperature=10", "workload.swaps=20000", "workload.steps=12"},
                    {"--input", "a.nets", "--compare", "--output", "layout.csv"})
          .at("runs")
          .back()
          .at("answer");
  std::map<std::string, std::pair<int, int>> site_of;
  std::set<std::pair<int, int>> taken;
  for (const Arguments& row : rows_of(scratch.read("layout.csv")))
    taken.insert(site_of[row.at(0)] = {std::stoi(row.at(1)), std::stoi(row.at(2))});
  int length = 0;
  for (const auto& [a, b] : wires)
    length += std::abs(site_of[a].first - site_of[b].first) +
              std::abs(site_of[a].second - site_of[b].second);
  CHECK(taken.size() == 30);
  CHECK(answer.at("cost_after") == length);
  CHECK(length <= 41);  // No layout has less than 31.

  // In order of first mention, down columns of two: a at 0,0, c at 0,1 and b at 1,0.
  scratch.write("b.nets", "3 2 2\na 1 c END\nb 1 c c END\nc 1 END\n");
  CHECK(scratch.workload("canneal", {}, {"--input", "b.nets"}).at("answer").at("cost_before") ==
        1 + 2 + 2);
}

TEST_CASE("canneal: PARSEC's netlists get cheaper") {
  const auto data = data_folder();
  if (!data) return;
  for (const char* name : {"10.nets", "100.nets", "100000.nets"}) {
    const Json answer = Scratch()
                            .workload("canneal", {"workload.swaps=10000"},
                                      {"--input", *data / "canneal" / name, "--on", "host"})
                            .at("answer");
    CHECK(answer.at("cost_after") < answer.at("cost_before"));
  }
}

TEST_CASE("canneal: the cache decides how often flash is programmed") {
  Scratch scratch;
  const auto run = [&scratch](const std::string& cache) {
    return scratch.workload(
        "canneal", {"workload.elements=5000", "workload.swaps=200", "workload.cache=" + cache});
  };
  const Json uncached = run("0B");
  CHECK(programs(uncached) == 2 * uncached.at("answer").at("swaps_accepted").get<std::uint64_t>());
  CHECK(programs(run("64KiB")) < programs(uncached));
  CHECK(programs(run("256KiB")) < programs(run("64KiB")));
  // All of it fits: 3 words for each of 90 x 90 sites, and 2 for each wire. It is written once.
  CHECK(programs(run("1MiB")) == (((3 * 8100) + (2 * 25000)) / 1024) + 1);
  CHECK(figure(uncached, "ssd.channel1.package0.bus", "bytes") == 0);
}

TEST_CASE("netlists: faults are refused with their line and cause") {
  CHECK(netlist_in("2\t2\t2\r\n\r\na 1 b END\r\nb 1 end").wires.neighbour ==
        std::vector<Vertex>{1, 0});
  CHECK_THROWS_WITH(netlist_in("2 2 2\na 1 b END\n"), Contains("ends after 1 of its 2 elements"));
  CHECK_THROWS_WITH(netlist_in("2 2 2\na 1 b END\nb 1 a"),
                    Contains("a.nets:3: error: the file is truncated"));
  CHECK_THROWS_WITH(netlist_in("2 2 2\na 1 b END\nb 1 c END\n"),
                    Contains("a.nets:3:5: error: with 'c' there are more names"));
  CHECK_THROWS_WITH(netlist_in("2 2 2\na 1 END\na 1 END\n"),
                    Contains("a.nets:3:1: error: 'a' is listed twice"));
  CHECK_THROWS_WITH(netlist_in("5 2 2\n"),
                    Contains("a.nets:1: error: a chip of 2 x 2 has too few sites"));
  CHECK_THROWS_WITH(netlist_in("5 4294967296 4294967296\n"), Contains("at most 100000000 sites"));
}

}  // namespace nearside::test
