#include <algorithm>
#include <cmath>
#include <map>

#include "apps/datasets/kronecker.hpp"
#include "apps/workloads/graph/validation.hpp"
#include "platform/core/random.hpp"
#include "tests/support/support.hpp"

namespace nearside::test {
namespace {

Json search(Scratch& scratch, const std::string& text, const Arguments& settings = {}) {
  return scratch.workload("bfs", settings, {"--input", scratch.write("graph.txt", text)});
}

}  // namespace

TEST_CASE("bfs: depths equal those found by relaxing every edge") {
  const std::string lists = GENERATE("dram", "dies");
  Random random(3);
  std::vector<std::pair<std::uint64_t, std::uint64_t>> edges;
  std::string text;
  for (int i = 0; i < 1500; ++i) {
    // Sparse ids, a few vertices with more neighbours than a page holds, and parts out of reach.
    edges.emplace_back(7 + (1000 * random.below(i % 4 == 0 ? 3 : 2000)),
                       7 + (1000 * random.below(2000)));
    text += fmt::format("{} {}\n", edges.back().first, edges.back().second);
  }
  std::map<std::uint64_t, int> expected{{1007, 0}};
  for (int depth = 0; depth < 40; ++depth) {
    for (const auto& [a, b] : edges) {
      if (expected.count(a) != 0 && expected[a] == depth) expected.emplace(b, depth + 1);
      if (expected.count(b) != 0 && expected[b] == depth) expected.emplace(a, depth + 1);
    }
  }

  Scratch scratch;
  const Json run =
      scratch
          .workload(
              "bfs", {"workload.root=1007", "workload.lists=" + lists, "ssd.page_size=256B"},
              {"--input", scratch.write("graph.txt", text), "--compare", "--output", "tree.csv"})
          .at("runs")
          .back();
  std::map<std::uint64_t, int> found;
  for (const Arguments& row : rows_of(scratch.read("tree.csv")))
    found[std::stoull(row.at(0))] = std::stoi(row.at(2));
  CHECK(found == expected);
  const auto reached = std::count_if(edges.begin(), edges.end(), [&](const auto& edge) {
    return expected.count(edge.first) != 0;
  });
  CHECK(reached < 1500);
  CHECK(static_cast<double>(reached) / seconds_of(run) == near(run.at("metrics").at("teps")));
  CHECK((run.at("flash").at("pages_programmed") > 0) == (lists == "dies"));
}

TEST_CASE("bfs: an edge list gives the same levels however it was saved") {
  Scratch scratch;
  for (const char* text :
       {"5 6\n6 7\n6 9\n9 9\n", "# Nodes: 4  Edges: 3\r\n5\t6\r\n\r\n7\t6\r\n9\t6",
        "\ufeffMy graph\nsource;target;weight\n5;6;0,5\n6;7;1\n6;9;2,25\n",
        ",from,to\n0,5,6\n1,6,7\n2,6,9\n", "\"from\" \"to\"\n\"1\" 5 6\n\"2\" 6 7\n\"3\" 6 9\n",
        "5 6 {}\n6 7 {'weight': 2}\n6 9 {}\n", "% konect\n\"5\",\"6\"\n\"6\",\"7\"\n6.0,9.0\n",
        "%%MatrixMarket matrix coordinate pattern symmetric\n5 5 3\n2 1\n3 2\n4 2\n"}) {
    INFO(text);
    CHECK(search(scratch, text).at("answer").at("levels") == Json{1, 1, 2});
  }
}

TEST_CASE("bfs: bad graphs and roots are refused with their place") {
  Scratch scratch;
  const auto refusal = [&scratch](const std::string& text, const std::string& setting) {
    scratch.write("g.txt", text);
    scratch.write("run.toml", "# A run\n" + setting + "\n");
    return scratch.refusal(
        {"spu", "--workload", "bfs", "--input", "g.txt", "--config", "run.toml"});
  };
  const std::string fine = "workload.root = 1";
  CHECK_THAT(refusal("1 2\n2 5\n", "workload.root = 3"),
             Contains("run.toml:2:17: error: the root 3 is not a vertex of g.txt"));
  CHECK_THAT(refusal("1 2\n2 3\n4\n", fine), Contains("g.txt:3: error: an edge needs two"));
  CHECK_THAT(refusal("1 2\n2 3\n4 5 6 7\n", fine),
             Contains("g.txt:3:5: error: this row has 4 values"));
  CHECK_THAT(refusal("1 2\n2 -3\n", fine), Contains("g.txt:2:3: error: a vertex id must be"));
  CHECK_THAT(refusal("# nothing\n", fine), Contains("only comments"));
}

TEST_CASE("bfs: lists that outgrow the controller's DRAM go to the dies, unless told not to") {
  Scratch scratch;
  CHECK_THAT(scratch.refusal({"spu", "--workload", "bfs", "--set", "workload.scale=14", "--set",
                              "controller.dram.capacity=64KiB", "--set", "workload.lists=memory"}),
             Contains("the parent and frontier lists would take 129.") &&
                 Contains("workload.lists=storage"));
  const Json result =
      scratch.workload("bfs", {"workload.scale=14", "controller.dram.capacity=64KiB"});
  CHECK(result.at("answer").at("validated") == true);
  CHECK(result.at("flash").at("pages_programmed") > 0);
}

TEST_CASE("bfs: the validation finds each kind of wrong tree") {
  // A square with a tail, and a pair apart.
  const EdgeList graph{{0, 1, 2, 3, 4, 5, 6}, {{0, 1}, {0, 2}, {1, 3}, {2, 3}, {3, 4}, {5, 6}}};
  constexpr Vertex none = no_parent;
  const auto fault = [&graph](const std::vector<Vertex>& parents) {
    return find_fault_in_tree(graph, 0, parents).value_or("none");
  };
  CHECK(fault({0, 0, 0, 2, 3, none, none}) == "none");
  CHECK_THAT(fault({1, 0, 0, 2, 3, none, none}), Contains("its own parent"));
  CHECK_THAT(fault({0, 0, 0, 4, 3, none, none}), Contains("do not lead to the root"));
  CHECK_THAT(fault({0, 0, 0, 2, 3, 6, none}), Contains("do not lead to the root"));
  CHECK_THAT(fault({0, 0, 3, 1, 3, none, none}), Contains("skips a level"));
  CHECK_THAT(fault({0, 0, 0, 2, none, none, none}), Contains("does not span"));
  CHECK_THAT(fault({0, 0, 0, 2, 1, none, none}), Contains("no edge joins 4"));
}

TEST_CASE("generators: a Kronecker graph has the hub and the loops that its chances give") {
  const EdgeList graph = KroneckerGenerator{8, 1024}.generate(5);
  double at_hub = 0;
  double loops = 0;
  for (const auto& [from, to] : graph.edges) {
    at_hub += (from == 0 ? 1 : 0) + (to == 0 ? 1 : 0);
    loops += from == to ? 1 : 0;
  }
  REQUIRE(graph.edges.size() == 262144);
  CHECK(at_hub == near(2 * 262144 * std::pow(0.57 + 0.19, 8), 0.02));
  CHECK(loops == near(262144 * std::pow(0.57 + 0.05, 8), 0.05));
}

}  // namespace nearside::test
