// What is taken for a title, a header or data, and what a run says of it.

#include "tests/support/support.hpp"

namespace nearside::test {
namespace {

Outcome run_on(const std::string& text, const std::string& arguments) {
  Scratch scratch;
  scratch.write("in", text);
  return scratch.shell("nearside spu --set ssd.channels=1 --input in " + arguments);
}

std::string lines_like(const std::string& pattern, int count) {
  std::string text;
  for (int line = 0; line < count; ++line)
    text += fmt::format(fmt::runtime(pattern), line, line + 1, line * 37 % 101);
  return text;
}

const std::string kmeans = "--workload kmeans --set workload.k=1";
const std::string bfs = "--workload bfs";

}  // namespace

TEST_CASE("table rules: what could be data is never skipped") {
  const std::vector<std::array<std::string, 3>> cases{
      {lines_like("user{0},user{1}\n", 50) + "1,2\n", bfs,
       "in:1: error: this line and the next three"},
      {lines_like("a word\n", 11) + "1,2\n", bfs, "in:1: error: this line and at least 10 more"},
      {"1.5 2.5x\n3.1 2.2 9.3\n0.4 5.5 6.6\n", kmeans, "in:1: error: this row has 2 values"},
      {"x,y\n?,?\nN.A.,N.A.\n1,2\n3,4\n", kmeans, "in:2:1: error: '?' is not a finite number"},
      {"a,1.5x\nb,2\nc,3\n", kmeans, "set workload.header=true or workload.skip_lines=1"},
      {"0,1\n5,6\n6,7\n", bfs, "header=true or false"},
      {"2020,2021\n5.5,6\n6,7\n", kmeans, "header=true or false"},
      {"1,200\n5,300\n", "--workload sort", "workload.separator=none or comma"},
  };
  for (const auto& [text, arguments, message] : cases) {
    const Outcome outcome = run_on(text, arguments);
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, Contains(message));
  }
}

TEST_CASE("table rules: a key settles each doubt") {
  const auto levels = [](const std::string& text, const std::string& key) {
    const Outcome outcome = run_on(text, bfs + " --json - --set workload." + key);
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
    return Json::parse(outcome.out).at("answer").at("levels");
  };
  CHECK(levels("0,1\n5,6\n6,7\n", "header=true") == Json{1, 1, 1});
  CHECK(levels("0,1\n5,6\n6,7\n", "header=false") == Json{1, 1});
  CHECK(levels(lines_like("run {0}\n", 30) + "5,6\n6,7\n", "skip_lines=30") == Json{1, 1, 1});
  CHECK(levels("9,5,6\n8,5,7\n", "columns=[2,3]") == Json{1, 2});
  CHECK_THAT(run_on("1,200\n5,300\n", "--workload sort --set workload.separator=none").out,
             Contains("2 integers"));
  CHECK_THAT(run_on("1,200\n5,300\n", "--workload sort --set workload.separator=comma").out,
             Contains("4 integers"));
}

TEST_CASE("table rules: a run says how it read the file") {
  const std::string text = "My flowers\n\n;x;y;class\n0;1,5;2;a\n1;2,5;3;b\n";
  const std::string said =
      "semicolons between cells; header on line 3; data from column 2; decimal commas; coordinates "
      "in "
      "columns 2 and 3, classes in column 4; skipped the title on line 1";
  CHECK_THAT(run_on(text, kmeans).out, Contains("in: " + said));
  CHECK_THAT(run_on(text, kmeans + " --compare").out, Contains("in: " + said));
  CHECK(Json::parse(run_on(text, kmeans + " --json -").out).at("read_as").at("in") == said);

  const Outcome shuffled = run_on(lines_like("{2},{0}.5,{1}.25\n", 20), kmeans);
  CHECK_THAT(shuffled.out, Contains("coordinates in columns 1 to 3"));
  CHECK_THAT(shuffled.err, Contains("column 1 may only number the rows"));
}

TEST_CASE("table rules: names that are not UTF-8 stay apart") {
  const Outcome outcome =
      run_on("\xe9,1\n\xe8,2\n\xe8,3\n", "--workload knn --set workload.k=3 --json -");
  INFO(outcome.err);
  CHECK_THAT(outcome.out, Contains("%XE8") && !Contains("%XE9"));
}

TEST_CASE("table rules: headers with numbers, lines of counts and rows of one item") {
  CHECK_THAT(run_on("0,1,weight\n5,6,0.5\n6,0,0.1\n", bfs).out, Contains("3 vertices"));
  CHECK_THAT(run_on("400,410,class\n1,2,a\n3,4,b\n", kmeans).out, Contains("2 labelled points"));
  CHECK_THAT(run_on("31 30\n" + lines_like("{0} {1}\n", 30), bfs).err, Contains("skip_lines=1"));
  CHECK(run_on("1 2 3\n2 3 4\n3 4 5\n4 5 6 7\n", bfs).status == 2);
  CHECK_THAT(run_on("order_id,item\n1,10\n2,10\n1,20\n2,20\n", "--workload itemsets").out,
             Contains("2 transactions"));
  CHECK_THAT(run_on("x,y\n10,20\n30,40\n50,60\n", "--workload nearest").out,
             Contains("latitudes in column 2"));
}

}  // namespace nearside::test
