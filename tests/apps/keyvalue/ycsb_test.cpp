#include <cmath>
#include <set>

#include "apps/datasets/java_properties.hpp"
#include "tests/apps/keyvalue/client_run.hpp"

namespace nearside::test {
namespace {

ClientRun ycsb_run(const std::string& properties, Arguments settings = {}) {
  Scratch scratch;
  const std::string text =
      "recordcount=300\noperationcount=100\nreadproportion=0\nupdateproportion=0\n";
  settings.insert(settings.end(),
                  {"--workload=ycsb", "--input=" + scratch.write("w", text + properties)});
  return ClientRun(settings);
}

std::string properties_in(const std::string& text) {
  TextReader reader("p", text);
  std::string listed;
  for (const JavaProperty& property : read_java_properties(reader))
    listed += fmt::format("<{}|{}>", property.name, property.value);
  return listed;
}

}  // namespace

// What is expected is what java.util.Properties reads.
TEST_CASE("ycsb: the syntax of Java's property files") {
  CHECK(properties_in("a=1\r\n  b : 2\rc\t3\nd\ne=\nf = = 4 \n") ==
        "<a|1><b|2><c|3><d|><e|><f|= 4 >");
  CHECK(properties_in("# x=1\\\na=1 # no\n ! y=2\n\n") == "<a|1 # no>");
  CHECK(properties_in("a=1\\\n   2\\\n#3\nb=4\\\\\nc=5\\\n\nd=6\\") == "<a|12#3><b|4\\><c|5><d|6>");
  CHECK(properties_in(R"(a\ b\=\:=\t\q\u0041\u00e9\ud83d\ude00)") ==
        "<a b=:|\tqA\u00e9\U0001F600>");
  CHECK_THROWS_WITH(properties_in("a=1\nb=\\u12"),
                    Contains("p:2:3") && Contains("four hexadecimal"));
}

TEST_CASE("ycsb: a sequence runs on one store, with a pause before each workload") {
  const ClientRun run(
      {"--workload=ycsb", "recordcount=300", "operationcount=400", "sequence=d,c,D", "pause=60s"});
  REQUIRE(run.answer().at("phases").size() == 4);
  CHECK(run.phase(2).at("name") == "run_c");
  CHECK(run.phase(2).at("found") == 400);
  // No insert repeats a key, and no read misses one.
  const Arguments puts = run.keys_of("put");
  CHECK(puts.size() > 300);
  CHECK(puts.size() == 300 + run.answer().at("insert").get<std::size_t>());
  CHECK(std::set(puts.begin(), puts.end()).size() == puts.size());
  int pauses = 0;
  for (std::size_t row = 1; row < run.rows.size(); ++row) {
    CHECK(run.rows[row].status == "SUCCESS");
    pauses += run.rows[row].start - run.rows[row - 1].end > 59.9 ? 1 : 0;
  }
  CHECK(pauses == 3);

  const Outcome refused = Scratch().nearside(kinetic_command({"--workload=ycsb", "sequence=a,g"}));
  CHECK(refused.status != 0);
  CHECK_THAT(refused.err, Contains("no workload 'g'"));
}

TEST_CASE("ycsb: the workloads of a sequence are those of YCSB's own files") {
  const auto folder = data_folder();
  if (!folder) return;
  for (const std::string name : {"a", "b", "c", "d", "e", "f"}) {
    const Arguments sizes{"--workload=ycsb", "recordcount=100", "operationcount=100",
                          "maxscanlength=100"};
    const ClientRun from_file(
        sizes + Arguments{"--input=" + (*folder / "ycsb" / ("workload" + name)).string()});
    const ClientRun built_in(sizes + Arguments{"sequence=" + name});
    INFO(name);
    CHECK(built_in.keys_of("get") == from_file.keys_of("get"));
    CHECK(built_in.keys_of("put") == from_file.keys_of("put"));
  }
}

TEST_CASE("ycsb: workloads A to F, from YCSB's own files") {
  const auto folder = data_folder();
  if (!folder) return;
  const std::map<std::string, std::map<std::string, double>> mixes{
      {"a", {{"read", 0.5}, {"update", 0.5}}},
      {"b", {{"read", 0.95}, {"update", 0.05}}},
      {"c", {{"read", 1}}},
      {"d", {{"read", 0.95}, {"insert", 0.05}}},
      {"e", {{"scan", 0.95}, {"insert", 0.05}}},
      {"f", {{"read", 0.5}, {"read_modify_write", 0.5}}}};
  for (const auto& [letter, mix] : mixes) {
    INFO(letter);
    const ClientRun run(
        {"--workload=ycsb", "--input", *folder / "ycsb" / ("workload" + letter), "threadcount=4"});
    CHECK(run.warnings.empty());
    CHECK(run.answer().at("load") == 1000);
    double total = 0;
    for (const auto& [kind, share] : mix) {
      const auto count = run.answer().at(kind).get<double>();
      CHECK(count == Approx(1000 * share).margin(4 * std::sqrt(1000 * share * (1 - share))));
      total += count;
    }
    CHECK(total == 1000);
    CHECK(run.result.at("requests").at("statuses").size() == 1);
  }
}

TEST_CASE("ycsb: the requests of each operation") {
  const std::vector<std::pair<std::string, std::vector<std::size_t>>> gets_and_puts{
      {"readproportion=1", {100, 0}},
      {"insertproportion=1", {0, 100}},
      {"updateproportion=1", {100, 100}},
      {"updateproportion=1\nwriteallfields=true", {0, 100}},
      {"readmodifywriteproportion=1\nwriteallfields=true", {100, 100}}};
  for (const auto& [properties, counts] : gets_and_puts) {
    INFO(properties);
    const ClientRun run = ycsb_run(properties + "\nfieldcount=4\nfieldlength=50", {"prefill=true"});
    CHECK(std::vector{run.keys_of("get").size(), run.keys_of("put").size()} == counts);
    CHECK(run.result.at("requests").at("bytes") == 200 * (counts[0] + counts[1]));
    CHECK(run.keys_of("flush").size() == counts[1] / 100);
    CHECK(run.answer().at("load") == 0);
    CHECK(run.phase(1).at("operations") == 100);
  }
}

TEST_CASE("ycsb: a scan gets the next records in order, over pages and drives") {
  for (const std::string drives : {"drive.count=1", "drive.count=3"}) {
    const ClientRun run =
        ycsb_run("scanproportion=1\nminscanlength=50\nmaxscanlength=50\noperationcount=20",
                 {drives, "service.limits.key_range_count=7"});
    const Arguments stored = in_key_order(run.keys_of("put"));
    Arguments expected;
    std::string last_command;
    for (const KeyRow& row : run.rows) {
      const bool begins_scan = row.command == "get_key_range" && last_command != row.command;
      last_command = row.command;
      if (!begins_scan) continue;
      const auto first = std::lower_bound(stored.begin(), stored.end(), row.key);
      expected.insert(expected.end(), first,
                      first + std::min<std::ptrdiff_t>(50, stored.end() - first));
    }
    CHECK(expected.size() > 500);
    CHECK(run.keys_of("get") == expected);
    CHECK(run.phase(1).at("found") == expected.size());
  }
}

TEST_CASE("ycsb: many threads stay within a drive's limits, and read only what is there") {
  const ClientRun run = ycsb_run(
      "readproportion=0.5\ninsertproportion=0.5\nthreadcount=80\n"
      "requestdistribution=latest\noperationcount=600");
  CHECK(run.depth_of("put") == 20);
  CHECK(run.result.at("requests").at("statuses") == Json{{"SUCCESS", 902}});
}

TEST_CASE("ycsb: a target and a time limit set the number of operations") {
  const ClientRun run =
      ycsb_run("readproportion=1\noperationcount=0\ntarget=10\nmaxexecutiontime=5");
  CHECK(run.answer().at("read") == 50);
  CHECK(run.figure(1, "time_s") == near(4.9, 0.02));
}

TEST_CASE("ycsb: --set overrides the file, and the result says what was used") {
  const ClientRun run = ycsb_run("readproportion=1\nfeildlength=7", {"recordcount=40"});
  CHECK(run.answer().at("load") == 40);
  CHECK(run.result.at("config").at("workload").at("operationcount") == 100);
  CHECK_THAT(run.warnings, Contains("w:6:1: warning") && Contains("did you mean 'fieldlength'"));
}

TEST_CASE("ycsb: a default that adds to a whole mix is scaled, with a warning") {
  Scratch scratch;
  const ClientRun run({"--workload=ycsb", "--input", scratch.write("w", "updateproportion=1\n")});
  CHECK_THAT(run.warnings, Contains("readproportion is 0.95 by default"));
  CHECK_THAT(run.warnings, Contains("there is no recordcount, so it is 1000"));
  CHECK(run.answer().at("read").get<double>() == near(1000 * 0.95 / 1.95, 0.1));
}

TEST_CASE("ycsb: nonsense is refused with its line and cause") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"readproportion=-0.5", "out of range"},
      {"readproportion=50", "out of range"},
      {"readproportion=half", "not a number"},
      {"readproportion=NaN", "not a number"},
      {"recordcount=1,000", "can mean 1.000 or 1000"},
      {"readproportion=0\nupdateproportion=0", "every proportion is 0"},
      {"readproportion=0.7\nupdateproportion=0.7", "add up to 1.4, not 1"},
      {"readproportion=0.5", "updateproportion is 0.05 by default"},
      {"requestdistribution=pareto", "expected uniform, zipfian"},
      {"recordcount=0", "out of range"},
      {"operationcount=0", "never ends"},
      {"insertstart=1000", "past the recordcount"},
      {"minscanlength=2000", "maxscanlength only 1000"},
      {"threadcount=101", "a server takes 100"},
      {"workload=site.ycsb.workloads.TimeSeriesWorkload", "only YCSB's CoreWorkload"}};
  Scratch scratch;
  const Arguments command = kinetic_command({"--workload=ycsb", "--input=w"});
  for (const auto& [properties, cause] : cases) {
    scratch.write("w", "# A title\n" + properties);
    CHECK_THAT(scratch.refusal(command), Contains("w:2:") && Contains(cause));
  }
  scratch.write("w", "1,2\n3,4\n");
  CHECK_THAT(scratch.refusal(command), Contains("none of YCSB's properties"));
}

}  // namespace nearside::test
