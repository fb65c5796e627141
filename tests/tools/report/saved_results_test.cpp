// `nearside report`, and what pages say, without a browser.

#include "platform/core/presets.hpp"
#include "tests/support/support.hpp"

namespace nearside::test {
namespace {

constexpr const char* small_run = "spu --script k.spu --set ssd.channels=2";

/// A folder with a script to run, whose parameter n is its operations a word.
struct Study : Scratch {
  Study() {
    write(
        "k.spu",
        "param n = 1\npipeline 256KiB from flash to host\nkernel_perform loops n passes 1%\nend\n");
  }

  /// A line of bash that must succeed. RUN in it stands for a small run.
  void run(std::string command) {
    for (std::size_t at = 0; (at = command.find("RUN")) != std::string::npos;)
      command.replace(at, 3, small_run);
    const Outcome outcome = shell("set -e; " + command);
    INFO(command << "\n" << outcome.err);
    REQUIRE(outcome.status == 0);
  }

  /// The part of a page that holds its results.
  [[nodiscard]] std::string content(const std::string& page) const {
    const std::string html = read(page);
    const std::size_t begin = html.find("<main>");
    REQUIRE(begin != std::string::npos);
    return html.substr(begin, html.find("</main>") - begin);
  }
};

}  // namespace

TEST_CASE("report: a saved result gives the same page as --report, however it was saved") {
  Study study;
  study.run("nearside RUN --compare --json a.json --report direct.html; nearside report a.json");
  CHECK(study.read("a.html") == study.read("direct.html"));
  study.write("minified.json", Json::parse(study.read("a.json")).dump());
  for (const char* save : {"gzip <a.json", "iconv -t UTF-16 a.json", "sed 's/$/\\r/' a.json",
                           R"({ printf '\357\273\277'; cat minified.json; })"}) {
    INFO(save);
    study.run(
        std::string(save) +
        " >b; nearside report b --out b.html; cat b | nearside report /dev/stdin --out - >c.html");
    CHECK(study.content("b.html") == study.content("direct.html"));
    CHECK(study.content("c.html") == study.content("direct.html"));
  }
}

TEST_CASE("report: the verdict says where to run, or that time and energy disagree") {
  Study study;
  const auto verdict = [&study](const std::string& options) {
    study.run("nearside RUN --compare --report page.html " + options);
    return study.content("page.html").substr(0, study.content("page.html").find("</h1>"));
  };
  CHECK_THAT(verdict("--set pcie.bandwidth=100MB/s --set coproc.enabled=false"),
             Contains("Run it on the controller"));
  const std::string slow_drive =
      "--set script.n=100 --set coproc.enabled=false --set controller.cores=1 ";
  CHECK_THAT(verdict(slow_drive + "--set controller.dynamic_power=50W"),
             Contains("Keep it on the host"));
  CHECK_THAT(verdict(slow_drive + "--set host.dynamic_power=50W"),
             Contains("fastest on the host") && Contains("least energy on the controller"));
}

TEST_CASE("report: the rows of a query's answer are shown in full") {
  Study study;
  study.run("nearside smartdisk --set workload.scale=0.001 --json a.json --report page.html");
  const Json rows = Json::parse(study.read("a.json")).at("answer").at("rows");
  CHECK(rows.size() == 4);
  for (const Json& row : rows) {
    for (const Json& cell : row) {
      if (cell.is_number()) CHECK_THAT(study.content("page.html"), Contains(", " + cell.dump()));
    }
  }
}

TEST_CASE("report: several results are told apart by what differs, and many make a sweep") {
  Study study;
  study.run(
      "mkdir all; for n in 1 2 3 4 5 6 7 8 9; do nearside RUN --set script.n=$n --json "
      "all/$n.json; done");
  study.run("nearside report all/1.json all/9.json; nearside report all");
  CHECK_THAT(study.content("report.html"),
             Contains(">script.n=1<") && Contains(">script.n=9<") &&
                 Contains("differ in their work (script.n), so none is recommended"));
  CHECK_THAT(study.content("all/report.html"),
             Contains("Of 9 runs that differ in their work") && Contains("A sweep of script.n"));
  study.run("cp all/1.json copy.json; nearside report all/1.json copy.json");
  CHECK_THAT(study.content("report.html"), Contains("no difference") && Contains("file=copy.json"));
}

TEST_CASE("report: a damaged result is named and skipped, and the status says so") {
  Study study;
  study.run("nearside RUN --json good.json");
  const std::string good = study.read("good.json");
  const auto changed = [&good](const char* field, const Json& value) {
    Json result = Json::parse(good);
    result[field] = value;
    return result.dump();
  };
  const std::vector<std::pair<std::string, std::string>> damages{
      {"", "it is empty"},
      {good.substr(0, good.size() / 2), "cut short"},
      {"{\n\"schema\": 1,\n<<<<<<< ours\n}", "bad.json:3: error: this is not valid JSON"},
      {"[1, 2]", "no schema"},
      {std::string(100000, '[') + std::string(100000, ']'), "nested more than 64 deep"},
      {changed("schema", 2), "schema 2 needs a later Nearside"},
      {changed("time_s", "soon"), "time_s is not a number"},
      {changed("bottleneck", "gone"), "'gone' not found"}};
  for (const auto& [text, cause] : damages) {
    study.write("bad.json", text);
    CHECK_THAT(study.refusal({"report", "bad.json", "good.json"}),
               Contains("bad.json") && Contains(cause));
    CHECK_THAT(study.content("report.html"), Contains("Skipped bad.json") && Contains("It takes"));
  }
  CHECK_THAT(study.refusal({"report", "bad.json", "missing.json", "--out", "none.html"}),
             Contains("missing.json") && Contains("no page was written"));
  CHECK_FALSE(std::filesystem::exists(study.path("none.html")));
}

TEST_CASE("report: a sweep's folder is read with its failures, its damage and its odd names") {
  Study study;
  study.write("-a \"b\", $(c).spu", study.read("k.spu"));
  study.write("sweep.toml", R"(scenario = "spu"
vary.script = ['k.spu', '-a "b", $(c).spu']
vary.ssd.channels = [0, 1, 2]
)");
  CHECK(study.shell("nearside sweep sweep.toml --out runs --report runs/direct.html").status == 1);
  study.run("nearside report runs");
  const std::string page = study.content("runs/report.html");
  CHECK(page == study.content("runs/direct.html"));
  for (const char* used : {"sweep.toml", "k.spu", "runs/results.csv"}) {
    CHECK_THAT(study.refusal({"sweep", "sweep.toml", "--out", "runs", "--report", used}),
               Contains("uses that file"));
  }
  CHECK_THAT(page, Contains("Of 4 runs") && Contains("2 points failed") &&
                       Contains(R"("values":["k.spu","-a \"b\", $(c).spu"])"));

  study.run(" f=$(ls runs/points/*.json | head -1); truncate -s 900 $f");
  CHECK_THAT(study.refusal({"report", "runs"}), Contains("runs/points/") && Contains("cut short"));
  CHECK_THAT(study.content("runs/report.html"),
             Contains("Of 3 runs") && Contains("Skipped runs/points/"));
  study.write("runs/results.csv", "junk\n");
  CHECK_THAT(study.refusal({"report", "runs"}), Contains("not a sweep's table"));
  CHECK_THAT(study.content("runs/report.html"), Contains("3 runs"));
  study.shell("rm runs/results.csv; nearside report runs");
  CHECK_THAT(study.content("runs/report.html"), Contains("has not finished"));
}

TEST_CASE("report: if the details of a sweep's fastest run are damaged, the next takes its place") {
  Study study;
  study.run("nearside sweep --vary ssd.channels=1,2,4 --out runs -- spu --script k.spu");
  study.run("nearside report runs");
  const std::string fastest = "this page is about ssd.channels=";
  REQUIRE_THAT(study.content("runs/report.html"), Contains(fastest + "4"));
  study.run(R"( sed -i 's/"class":/"lost":/g' $(grep -l '"channels":4,' runs/points/*.json))");
  CHECK_THAT(study.refusal({"report", "runs"}), Contains("'class' not found"));
  CHECK_THAT(study.content("runs/report.html"), Contains("Of 2 runs") && Contains(fastest + "2"));
}

TEST_CASE("report: a page replaces no input, and no file that is not a report") {
  Study study;
  study.run("nearside RUN --json a.json");
  study.write("a.html", "mine");
  CHECK_THAT(study.refusal({"report", "a.json"}), Contains("this is not a report"));
  CHECK_THAT(study.refusal({"report", "a.json", "--out", "./a.json"}), Contains("uses that file"));
  CHECK_THAT(study.refusal({"spu", "--script", "k.spu", "--report", "k.spu"}),
             Contains("overwrite an input"));
  CHECK(study.read("a.html") == "mine");
  CHECK(seconds_of(Json::parse(study.read("a.json"))) > 0);
}

TEST_CASE("report: the diagram has a place for every component of every shipped system") {
  Study study;
  std::vector<std::string> systems{
      "oed --set buffer.count=1", "midas --set controller.enabled=true",
      "host-ssd --set drive.count=2", "smartdisk --set drive.count=100"};
  for (const Preset& preset : presets()) {
    if (preset.is_system()) systems.emplace_back(preset.name);
  }
  study.write("read.spu", "host_dram_add loops 1 instructions 4KiB\n");
  for (const std::string& system : systems) {
    study.run("nearside run --script read.spu --report page.html --json run.json --config " +
              system);
    const Json result = Json::parse(study.read("run.json"));
    const std::string graph = result.at("system").dump();
    INFO(system << graph);
    for (const Json& component : result.at("components"))
      CHECK(graph.find("\"class\":" + component.at("class").dump()) != std::string::npos);
    const std::string page = study.read("page.html");
    std::size_t boxes = 0;
    for (std::size_t at = 0; (at = page.find("{\"children\"", at + 1)) != std::string::npos;)
      ++boxes;
    CHECK(boxes == result.at("system").at("parts").size());
  }
}

}  // namespace nearside::test
