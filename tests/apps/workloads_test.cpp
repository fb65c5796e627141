// What every workload must do.

#include <map>

#include "tests/support/support.hpp"

namespace nearside::test {
namespace {

void check_matches(const Json& found, const Json& expected) {
  if (!expected.is_array()) {
    CHECK(found.get<double>() == near(expected));
    return;
  }
  REQUIRE(found.size() == expected.size());
  for (std::size_t i = 0; i < expected.size(); ++i) check_matches(found.at(i), expected.at(i));
}

void check_reference(const std::filesystem::path& data, const Json& known,
                     const std::string& layout) {
  INFO(known << " " << layout);
  Arguments settings{layout};
  for (const auto& key : known.at("set").items())
    settings.push_back("workload." + key.key() + "=" + key.value().dump());
  const Json comparison =
      Scratch().workload(known.at("workload"), settings,
                         {"--input", data / known.at("input").get<std::string>(), "--compare"});
  REQUIRE(comparison.at("runs").size() == 3);
  CHECK(comparison.at("answers_agree") == true);
  for (const Json& run : comparison.at("runs")) {
    for (const auto& field : known.at("answer").items())
      check_matches(run.at("answer").at(field.key()), field.value());
  }
}

void check_size_only_agrees(const std::string& workload, Arguments settings) {
  CAPTURE(workload, settings);
  for (std::string& setting : settings) setting.insert(0, "workload.");
  const Json executed = Scratch().workload(workload, settings, {"--compare"}).at("runs");
  settings.emplace_back("workload.mode=size-only");
  const Json sized = Scratch().workload(workload, settings, {"--compare"}).at("runs");
  for (std::size_t run = 0; run < 3; ++run) {
    CHECK(executed.at(run).at("mode") == "executed");
    CHECK(sized.at(run).at("mode") == "size-only");
    CHECK(!sized.at(run).contains("answer"));
    CHECK(seconds_of(sized.at(run)) == near(seconds_of(executed.at(run)), 0.05));
    CHECK(joules_of(sized.at(run)) == near(joules_of(executed.at(run)), 0.05));
  }
}

}  // namespace

TEST_CASE("workloads: the reference answers on real data, in every layout and placement") {
  const auto data = data_folder();
  if (!data) return;
  const std::map<std::string, Arguments> layouts{
      {"spmv", {"layout=csr-a", "layout=csr-b", "layout=csc-a", "layout=csc-b"}},
      {"spmm", {"layout=case-1", "layout=case-2"}},
      {"bfs", {"lists=dram", "lists=dies"}},
      {"kmeans", {"label=none"}},
      {"knn", {"merge=controller", "merge=network"}}};
  std::map<std::string, int> cases;
  for (const Json& known : Json::parse(read_file(*data / "expected.json"))) {
    const auto found = layouts.find(known.at("workload"));
    if (found == layouts.end()) continue;
    for (const std::string& layout : found->second)
      check_reference(*data, known, "workload." + layout);
    ++cases[found->first];
  }
  CHECK(cases.size() == layouts.size());
}

TEST_CASE("workloads: the time of one that uses one node is split as that node sees it") {
  Scratch scratch;
  scratch.write("t.trace", "0 0 0 8 1\n0 0 4096 8 1\n");
  for (Arguments arguments : {Arguments{"--workload", "canneal", "--set=workload.elements=5000",
                                        "--set=workload.swaps=20"},
                              {"--workload", "io", "--set=workload.number_ios=100"},
                              {"--trace", "t.trace", "--format", "mqsim"}}) {
    INFO(arguments.at(1));
    arguments.insert(arguments.end(), {"--on", "coproc"});
    const Json result = scratch.spu(arguments);
    CHECK(result.at("time_split").at("idle_s").get<double>() <
          0.5 * result.at("time_s").get<double>());
  }
}

TEST_CASE("workloads: a phase that a program names twice is one phase") {
  Scratch scratch;
  scratch.write("job.fio", "[a]\nsize=8k\n[b]\nstonewall\nsize=8k\n[a]\nstonewall\nsize=8k\n");
  const Json phases = scratch.workload("io", {}, {"--input", "job.fio"}).at("phases");
  REQUIRE(phases.size() == 2);
  CHECK(phases.at(0).at("runs") == 2);
}

// The data is larger than the samples that size-only runs work from.
TEST_CASE("size-only: spmv agrees with an executed run") {
  const std::string layout =
      GENERATE("layout=csr-a", "layout=csr-b", "layout=csc-a", "layout=csc-b");
  check_size_only_agrees("spmv", {layout, "matrix=mesh_2048", "rows=400000"});
  check_size_only_agrees("spmv", {layout, "rows=40000"});
}

TEST_CASE("size-only: spmm agrees with an executed run") {
  check_size_only_agrees(
      "spmm", {GENERATE("layout=case-1", "layout=case-2"), "rows=300000", "entries_per_row=4"});
}

TEST_CASE("size-only: bfs, kmeans and knn agree with executed runs") {
  check_size_only_agrees("bfs", {"lists=dram", "scale=19"});
  check_size_only_agrees("bfs", {"lists=dies", "scale=20", "edge_factor=5"});
  check_size_only_agrees("kmeans", {"dimensions=5", "classes=3"});
  check_size_only_agrees("knn", {"k=500"});
  check_size_only_agrees("knn", {"k=500", "queries=6", "merge=network", "share=2"});
}

TEST_CASE("size-only: canneal agrees with an executed run") {
  check_size_only_agrees("canneal", {});
  check_size_only_agrees("canneal", {"elements=30000", "swaps=5000", "steps=20", "cache=1MiB"});
}

TEST_CASE("size-only: it takes sizes that cannot be executed, and no data") {
  Scratch scratch;
  CHECK_THAT(scratch.refusal({"spu", "--workload", "knn", "--set", "workload.points=1e10"}),
             Contains("set workload.mode=size-only"));
  CHECK_THAT(scratch
                 .shell("nearside spu --workload knn --set workload.points=1e10 --set "
                        "workload.mode=size-only --check")
                 .out,
             Contains("No errors"));
  CHECK_THAT(scratch.refusal({"spu", "--workload", "knn", "--set", "workload.points=1e12", "--set",
                              "workload.mode=size-only"}),
             Contains("the drive holds only"));
  CHECK_THAT(scratch.refusal({"spu", "--set", "workload.mode=size-only", "--input", "a.mtx"}),
             Contains("has no --input"));
  CHECK_THAT(scratch.refusal({"spu", "--set", "workload.mode=size-only", "--output", "y.mtx"}),
             Contains("computes no answer"));
}

TEST_CASE("scripts: each application's agrees with its workload, as baseline and on the SPU") {
  const std::map<std::string, Arguments> settings{
      {"spmv", {}},   {"spmm", {"workload.matrix=shallow_water1"}}, {"bfs", {"workload.scale=18"}},
      {"kmeans", {}}, {"knn", {"workload.points=4000000"}},         {"canneal", {}}};
  for (const auto& application : settings) {
    INFO(application.first);
    const Json runs =
        Scratch().workload(application.first, application.second, {"--compare"}).at("runs");
    const Json phases =
        Scratch()
            .spu({"--script", source_folder() / "configs/scripts" / (application.first + ".spu")})
            .at("phases");
    for (std::size_t phase = 0; phase < 2; ++phase) {
      const Json& run = phase == 0 ? runs.front() : runs.back();
      CHECK(seconds_of(phases.at(phase)) == near(seconds_of(run), 0.1));
      CHECK(joules_of(phases.at(phase)) == near(joules_of(run), 0.1));
    }
  }
}

}  // namespace nearside::test
