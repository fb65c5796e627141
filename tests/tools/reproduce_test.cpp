#include <map>
#include <sstream>

#include "tests/support/guests.hpp"

namespace nearside::test {
namespace {

/// A host that adds for 1, 2 and 4 ms on one core, or a quarter of that on four.
std::string experiment(Scratch& scratch, const std::string& claim) {
  scratch.write("study/add.spu", "param n = 1\nhost_dram_add loops n instructions 4MB\n");
  scratch.write("study/e.toml", R"(source = "A book"
where = "Page 1"
scenario = "spu"
script = "add.spu"
calibration = "spu-thesis"
vary.script.n = [1, 2, 4]
runs.one.set.host.cores = 1
runs.many.vary.host.cores = [2, 4]
series.ms = "one.time_s * 1000"
[[claims]]
id = "mine"
figure = "something"
role = "predicted"
)" + claim);
  return "study/e.toml";
}

Json judge(const std::string& claim, const std::string& options = "") {
  Scratch scratch;
  const Outcome outcome =
      scratch.shell("nearside reproduce --json - " + experiment(scratch, claim) + options);
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  return Json::parse(outcome.out).at("claims").at(0);
}

/// One claim of the `measured` tables, whose series is `figure`.
std::string with_measurements(Scratch& scratch, const std::string& tables,
                              const std::string& figure) {
  scratch.write("study/add.spu", "param n = 1\nhost_dram_add loops n instructions 4MB\n");
  scratch.write("study/times.csv",
                "box,size,note,ms\nA,small,,1\nA,small,,2\nB,small,,7\nA,large,hot,5\nA,vast,,9\n");
  scratch.write("study/m.toml", fmt::format(R"(source = "A lab"
where = "Its notes"
{}
[[claims]]
id = "mine"
figure = "something"
role = "predicted"
simulated = "{}"
test = "simulated > 0"
)",
                                            tables, figure));
  return "study/m.toml";
}

/// The host of `experiment`, which takes 1 ms for "small" and 4 ms for "large".
constexpr const char* csv_tables = R"(scenario = "spu"
script = "add.spu"
calibration = "spu-thesis"
set.host.cores = 1
[at.size]
large.set.script.n = 4
small.set.script.n = 1
vast.set.script.n = 8
[measured.lab]
csv = "times.csv"
rows.box = "A"
except = [{ size = "vast" }]
)";

void write_fio_run(Scratch& scratch, const std::string& name, int depth, double iops) {
  const Json idle{{"iops", 0}, {"runtime", 0}};
  const Json read{{"iops", iops},
                  {"runtime", 1000},
                  {"total_ios", iops},
                  {"io_bytes", 4096 * iops},
                  {"lat_ns", {{"mean", 1e9 * depth / iops}, {"percentile", {{"99.0", 3e5}}}}}};
  const Json options{{"rw", "randread"},
                     {"direct", "1"},
                     {"ioengine", "libaio"},
                     {"filename", "/dev/x"},
                     {"iodepth", std::to_string(depth)}};
  const Json job{
      {"jobname", "j"}, {"groupid", 0}, {"job options", options}, {"read", read}, {"write", idle}};
  scratch.write("study/runs/" + name + ".json",
                Json{{"fio version", "fio-3.30"}, {"jobs", Json::array({job})}}.dump());
}

Json json_of(Scratch& scratch, const std::string& command) {
  const Outcome outcome = scratch.shell(command + " --json -");
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  return Json::parse(outcome.out);
}

/// The published figures, by id, if they are at hand.
std::map<std::string, std::string> published_results(const std::string& scenario) {
  std::map<std::string, std::string> figures;
  const char* data = std::getenv("NEARSIDE_DATA");
  for (const char* name : {"../published-results.tsv", "../more-results.tsv"}) {
    const std::filesystem::path table = std::filesystem::path(data == nullptr ? "" : data) / name;
    std::istringstream lines(std::filesystem::exists(table) ? read_file(table) : "");
    for (std::string line; std::getline(lines, line);) {
      std::istringstream cells(line);
      Arguments row(5);
      for (std::string& cell : row) std::getline(cells, cell, '\t');
      if (row[1] == scenario) figures[row[0]] = row[4];
    }
  }
  return figures;
}

void check_is_explained(const Json& claim) {
  INFO(claim.at("id"));
  CHECK(!claim.at("series").empty());
  for (const char* words : {"says", "basis", "bound"})
    CHECK(!claim.at(words).get<std::string>().empty());
  for (const auto& [name, unit] : claim.at("chart").items()) {
    INFO(name);
    CHECK((!unit.get<std::string>().empty() || claim.at("series").at(name).size() == 1));
  }
  CHECK(claim.value("/miss/kind"_json_pointer, "") != "refuted");
}

void check_validation(const std::string& scenario, const std::string& page) {
  if (std::getenv("NEARSIDE_VALIDATION") == nullptr) {
    WARN("SKIPPED: tools/test --validation runs it");
    return;
  }
  Scratch scratch;
  const Outcome outcome = scratch.shell("nearside reproduce " + scenario + " --json verdicts.json");
  REQUIRE(outcome.status == 0);
  CHECK(outcome.err.empty());
  if (scenario != "midas" || has_documented_guest_compiler())
    CHECK_THAT(read_file(source_folder() / "docs/models/validation" / page), Contains(outcome.out));

  std::map<std::string, Json> published;
  std::map<std::string, int> counts;
  const Json claims = Json::parse(scratch.read("verdicts.json")).at("claims");
  for (const Json& claim : claims) {
    published[claim.at("id")] = claim.at("published");
    check_is_explained(claim);
    ++counts[claim.at("holds") == true ? claim.at("role").get<std::string>() : "missed"];
  }
  CHECK_THAT(read_file(source_folder() / "docs/models/validation.md"),
             Contains(fmt::format("| {} | {} | {} | {} |", counts["predicted"], counts["implied"],
                                  counts["fitted"], counts["missed"])));
  for (const auto& [id, text] : published_results(scenario)) {
    const Json& own = published.at(id);
    CHECK(own.is_null() == text.empty());
    if (!text.empty()) CHECK((own.is_array() ? own.front() : own) == std::stod(text));
  }
}

void check_measured_group(const std::string& group, const std::string& page) {
  if (std::getenv("NEARSIDE_VALIDATION") == nullptr || std::getenv("NEARSIDE_DATA") == nullptr) {
    WARN("SKIPPED: tools/test --validation runs it, with NEARSIDE_DATA");
    return;
  }
  Scratch scratch;
  const Outcome outcome = scratch.shell("nearside reproduce " + group + " --json verdicts.json");
  REQUIRE(outcome.status == 0);
  CHECK_THAT(read_file(source_folder() / "docs/models/validation" / page), Contains(outcome.out));
  const Json claims = Json::parse(scratch.read("verdicts.json")).at("claims");
  for (const Json& claim : claims) check_is_explained(claim);
}

}  // namespace

TEST_CASE("reproduce: formulas give what arithmetic does") {
  const std::map<std::string, double> formulas{
      {"last(ms) - first(ms) * 2 + -1", 1},
      {"mean(steps(ms)) * nth(ms, 2)", 4},
      {"max(one.time_s / many.time_s) / min(one.time_s / many.time_s)", 2},
      {"min(where(one.config.script.n, ms > 1.5))", 2},
      {"max(ms, 9, 3) - min(7, ms) + mean(1, 2, 6)", 11},
      {"median(ms) + 10 * median(ms, 9)", 32},
      {"r_squared(ms, ms * ms)", 48.0 / 49},
      {"max(one.components.host.cpu.utilization)", 1},
      {"min(one.bottleneck.host.cpu) + 2 * max(one.bottleneck.dram)", 1},
      {"(ms >= 0.5 and ms < 5) + 2 * (ms > 1.5 and 1)", 1}};
  for (const auto& formula : formulas) {
    INFO(formula.first);
    CHECK(formula.second ==
          near(judge("published = 1\nsimulated = '" + formula.first + "'").at("simulated")));
  }
}

TEST_CASE("reproduce: a claim holds or misses by its test, on fresh simulations") {
  const Json held = judge("published = 3.5\nsimulated = 'max(ms)'");
  CHECK(held.at("holds") == true);
  CHECK(held.at("series").at("ms").at(1) == Json{{"script.n", "2"}, {"value", 2}});
  CHECK(judge("published = 3.5\nsimulated = 'max(ms)'", " --set host.clock=1GHz").at("holds") ==
        false);
  CHECK(judge("simulated = 'steps(ms)'\ntest = 'simulated > 1'").at("holds") == true);
  CHECK(judge("simulated = 'where(ms, ms > 9)'\ntest = 'simulated > 1'").at("holds") == false);
  CHECK(judge("simulated = 'ms / 0'\ntest = 'simulated > 1'").at("holds") == false);
}

TEST_CASE("reproduce: a range must overlap, and a row of a table must hold as a ratio too") {
  const auto range_holds = [](const std::string& range) {
    return judge("simulated = 'span(ms + 9)'\npublished = " + range).at("holds") == true;
  };
  CHECK(range_holds("[11, 12]"));  // Ours is 10 to 13.
  CHECK(!range_holds("[12.6, 20]"));
  CHECK(!range_holds("[5, 10.5]"));
  CHECK(judge("simulated = 'span(ms + 99)'\npublished = [104, 110]").at("holds") == false);

  const auto row_holds = [](double published) {
    Scratch scratch;
    const std::string file = experiment(scratch, fmt::format(R"(published = 0.9
simulated = 'first(ms)'
[[claims]]
id = 'row'
figure = ''
role = 'implied'
first_row = 'mine'
simulated = 'last(ms)'
published = {})",
                                                             published));
    return Json::parse(scratch.shell("nearside reproduce --json - " + file).out)["claims"][1].at(
               "holds") == true;
  };
  CHECK(row_holds(3.7));
  CHECK(!row_holds(4.2));
}

TEST_CASE("reproduce: a miss's cause counts only if changing it moves the figure") {
  const auto miss = [](const std::string& more) {
    return judge("published = 1\nsimulated = 'max(ms)'\n" + more).at("miss");
  };
  CHECK(miss("").at("kind") == "unknown");
  CHECK(miss("impossible = '1 is not 4'").at("kind") == "impossible");
  const std::string cores = "cause.says = 'One core'\ncause.simulated = '1000 * ";
  const Json tested = miss(cores + "last(many.time_s)'");
  CHECK(tested.at("kind") == "tested");
  CHECK(tested.at("changed") == near(1));
  CHECK(miss(cores + "max(many.time_s)'").at("kind") == "refuted");
  CHECK(miss("cause = { says = 'Nothing', simulated = 'max(ms)', test = 'simulated > 0' }")
            .at("kind") == "refuted");
  CHECK(miss(cores + "max(many.time_s)'\ncause.test = 'simulated < 0.6 * before'").at("kind") ==
        "tested");
}

TEST_CASE("reproduce: a mistake in an experiment is refused with its place") {
  Scratch scratch;
  const auto refusal = [&scratch](const std::string& claim) {
    return scratch.refusal({"reproduce", experiment(scratch, claim)});
  };
  CHECK_THAT(refusal("published = 1\nsimulated = 'max(mss)'"),
             Contains("e.toml:15:13: error: unknown name 'mss'"));
  CHECK_THAT(refusal("published = 1\nsimulated = 'max(ms'"),
             Contains("e.toml:15:13: error: expected ')'"));
  CHECK_THAT(refusal("published = 1\nsimulated = 'one.time'"),
             Contains("e.toml:15:13: error: the result has no number at 'time'"));
  CHECK_THAT(refusal("published = 1\nsimulated = 'one.bottleneck.pu'"), Contains("no number at"));
  CHECK_THAT(refusal("simulated = 'ms'\ntest = 'simulated'"), Contains("must be an inequality"));
  CHECK_THAT(refusal("published = 1\nsimulated = 'ms'\ncause = { says = '', simulated = '1' }"),
             Contains("from runs"));
  CHECK_THAT(refusal("published = 1"), Contains("'simulated' is missing"));
  CHECK_THAT(scratch.refusal({"reproduce", "spu", "--only", "nothing"}), Contains("no claim's id"));
  const std::string file = experiment(scratch, "published = 1\nsimulated = 'max(ms)'");
  for (const char* input : {"study/e.toml", "study/add.spu"}) {
    CHECK_THAT(scratch.refusal({"reproduce", file, "--json", input}),
               Contains("cannot be an output"));
    CHECK_THAT(scratch.refusal({"reproduce", file, "--report", input}), Contains("uses that file"));
  }
}

TEST_CASE("reproduce: each point of a CSV file is the mean of its rows, beside its own run") {
  Scratch scratch;
  const std::string file =
      with_measurements(scratch, csv_tables, "1000 * lab.simulated.time_s / lab.measured.ms");
  const Json claim = json_of(scratch, "nearside reproduce " + file).at("claims").at(0);
  CHECK(claim.at("series").at("lab.measured.ms") ==
        Json::parse(R"([{"size": "large", "value": 5}, {"size": "small", "value": 1.5}])"));
  CHECK(4.0 / 5 == near(claim.at("simulated").at(0)));
  CHECK(1 / 1.5 == near(claim.at("simulated").at(1)));
}

TEST_CASE("reproduce: a point can name its column, even one whose heading starts like a number") {
  Scratch scratch;
  const std::string file = with_measurements(scratch, R"(scenario = "spu"
script = "add.spu"
calibration = "spu-thesis"
set.host.cores = 1
[measured.lab]
csv = "wide.csv"
rows.box = "A"
at.n.1 = { value = "1_add", set.script.n = 1 }
at.n.4 = { value = "4_adds", set.script.n = 4 })",
                                             "1000 * lab.simulated.time_s / lab.measured.value");
  scratch.write("study/wide.csv", "box,1_add,4_adds\nA,1,6\nB,9,9\nA,3,10\n");
  const Json claim = json_of(scratch, "nearside reproduce " + file).at("claims").at(0);
  CHECK(1.0 / 2 == near(claim.at("simulated").at(0)));
  CHECK(4.0 / 8 == near(claim.at("simulated").at(1)));
  scratch.write("study/wide.csv", "box,1_add\nA,1\n");
  CHECK_THAT(scratch.refusal({"reproduce", file}), Contains("has no column '4_adds'"));
}

TEST_CASE("reproduce: fio's runs are simulated as calibrate check does, less those left out") {
  Scratch scratch;
  write_fio_run(scratch, "a", 1, 10000);
  write_fio_run(scratch, "b", 1, 12000);
  write_fio_run(scratch, "c", 4, 30000);
  write_fio_run(scratch, "fitted", 2, 20000);
  const std::string file = with_measurements(scratch, R"([measured.lab]
fio = ["$NEARSIDE_DATA/runs/*.json"]
except = ["$NEARSIDE_DATA/runs/fit*"]
config = "nvme-ssd"
set.ssd.read_time = "90us")",
                                             "lab.simulated.iops / lab.measured.iops");
  const Json ratios =
      json_of(scratch, "NEARSIDE_DATA=study nearside reproduce " + file)["claims"][0]["simulated"];
  const Json checked = json_of(scratch,
                               "nearside calibrate check --config nvme-ssd "
                               "--set ssd.read_time=90us study/runs/?.json")["fio_runs"];
  REQUIRE(ratios.size() == 3);
  for (std::size_t nth = 0; nth < ratios.size(); ++nth) {
    const auto iops = [&](const char* side) { return checked[nth][side]["iops"].get<double>(); };
    CHECK(iops("simulated") / iops("measured") == near(ratios[nth]));
  }
}

TEST_CASE("reproduce: measurements that are missing or misnamed are refused") {
  Scratch scratch;
  write_fio_run(scratch, "a", 1, 10000);
  const auto refusal = [&scratch](const std::string& tables, const std::string& figure) {
    return scratch.refusal({"reproduce", with_measurements(scratch, tables, figure)});
  };
  const auto csv_with = [](const std::string& old_text, const std::string& new_text) {
    std::string tables = csv_tables;
    return tables.replace(tables.find(old_text), old_text.size(), new_text);
  };
  CHECK_THAT(refusal(csv_tables, "lab.ms"), Contains("expected lab.measured.FIELD"));
  CHECK_THAT(refusal(csv_tables, "lab.measured.us"), Contains("has no column 'us'"));
  CHECK_THAT(refusal(csv_tables, "lab.measured.note"), Contains("not a number"));
  CHECK_THAT(refusal(csv_with("\"A\"", "\"B\""), "lab.measured.ms"),
             Contains("no row with box=B size=large"));
  CHECK_THAT(refusal(csv_with("\"vast\"", "\"tiny\""), "1"), Contains("leaves out no point"));
  CHECK_THAT(refusal(csv_with("set.host.cores = 1", "vary.host.cores = [1]"), "1"),
             Contains("nothing varies"));
  const std::string fio = "[measured.lab]\nconfig = 'nvme-ssd'\nfio = ['runs/*.json']\n";
  CHECK_THAT(refusal(fio, "lab.measured.speed"), Contains("fio's runs have no 'speed'"));
  CHECK_THAT(refusal(fio + "except = ['runs/z*']", "1"), Contains("no file matches"));
  CHECK_THAT(refusal(fio + "except = ['runs/a*']", "1"), Contains("no file is left"));
  CHECK_THAT(scratch.refusal({"reproduce", with_measurements(scratch, csv_tables, "1"), "--json",
                              "study/times.csv"}),
             Contains("cannot be an output"));

  for (const std::string group : {"drives", "offloads", "servers"}) {
    const Outcome without_data = scratch.shell("NEARSIDE_DATA= nearside reproduce " + group);
    CHECK(without_data.status == 2);
    CHECK_THAT(without_data.err, Contains("set NEARSIDE_DATA"));
    CHECK_THAT(scratch.refusal({"reproduce", "--only", group}), Contains("no claim's id"));
  }
}

TEST_CASE("reproduce: the measured drives are all judged, as the validation page shows") {
  check_measured_group("drives", "drives.md");
}

TEST_CASE("reproduce: the measured offloads are all judged, as the validation page shows") {
  check_measured_group("offloads", "offloads.md");
}

TEST_CASE("reproduce: the measured server is judged, as the validation page shows") {
  check_measured_group("servers", "offloads.md");
}

TEST_CASE("reproduce: the thesis's results are all judged, as the validation page shows") {
  check_validation("spu", "spu.md");
}

TEST_CASE("reproduce: the smart-disk results are all judged, as the validation page shows") {
  check_validation("smartdisk", "smart-disks.md");
}

TEST_CASE("reproduce: the active-disk results are all judged, as the validation page shows") {
  if (has_guest_compiler()) check_validation("midas", "midas.md");
}

TEST_CASE("reproduce: the key-value drive's results are all judged, as the validation page shows") {
  check_validation("kinetic", "kinetic.md");
}

TEST_CASE("reproduce: the Ethernet drives' results are all judged, as the validation page shows") {
  check_validation("oed", "oed.md");
}

}  // namespace nearside::test
