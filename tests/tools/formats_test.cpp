// What users kept from each release must work in this one. The samples are never edited.

#include <set>
#include <sstream>

#include "platform/text/text.hpp"
#include "tests/support/doc_pages.hpp"

namespace nearside::test {
namespace {

/// A folder with a copy of one release's samples. Those of 1.1 add what was new in it.
struct Samples : Scratch {
  explicit Samples(const std::string& release = "1") {
    std::filesystem::copy(source_folder() / "tests/formats" / release, path(""),
                          std::filesystem::copy_options::recursive);
  }

  std::string quietly(const std::string& command) {
    const Outcome outcome = shell(command);
    INFO(command << "\n" << outcome.err);
    REQUIRE(outcome.status == 0);
    CHECK(outcome.err.find("warning") == std::string::npos);
    return outcome.out;
  }
};

/// The fields of `old` that `now` lacks, or has with another type.
std::string lost_fields(const Json& old, const Json& now, const std::string& path = "") {
  if (old.is_number() ? !now.is_number() : old.type() != now.type()) return path + "\n";
  if (old.is_array() && !old.empty())
    return now.empty() ? path + "\n" : lost_fields(old.front(), now.front(), path + "/0");
  std::string lost;
  if (!old.is_object()) return lost;
  for (const auto& field : old.items()) {
    if (field.key() == "notes") continue;  // They are prose, and not every value has one.
    lost += lost_fields(field.value(), now.value(field.key(), Json()), path + "/" + field.key());
  }
  return lost;
}

}  // namespace

TEST_CASE("format 1: each saved command still runs, and gives every field that it gave") {
  Samples samples(GENERATE("1", "1.1"));
  const Arguments commands = lines_of(samples.path("commands.txt"));
  CHECK(commands.size() >= 3);
  for (const std::string& line : commands) {
    INFO(line);
    const std::size_t arrow = line.find(" > ");
    const Json old = Json::parse(samples.read(line.substr(arrow + 3)));
    const Json now = Json::parse(samples.quietly(line.substr(0, arrow)));
    const std::string lost = lost_fields(old, now);
    INFO(lost);
    CHECK(lost.empty());
    if (old.contains("answer")) CHECK(now.at("answer") == old.at("answer"));
  }
}

TEST_CASE("format 1: a configuration and a script mean what they meant") {
  Samples samples;
  const Json result = Json::parse(
      samples.quietly("nearside run --config system.toml --script kernel.spu --json -"));
  const Json& config = result.at("config");
  CHECK(config.at("ssd").at("channels") == 2);
  CHECK(config.at("ssd").at("read_time") == "50us");
  CHECK(config.at("script").at("size") == "64KiB");
  CHECK(result.at("sources").at("ssd.read_time") == "datasheet");
  const Json old = Json::parse(samples.read("script.json"));
  CHECK(result.at("host_link") == old.at("host_link"));
  CHECK(result.at("requests").at("bytes") == old.at("requests").at("bytes"));
}

TEST_CASE("format 1: every saved result, and the sweep's folder, opens whole as a report") {
  Samples samples(GENERATE("1", "1.1"));
  int pages = 0;
  for (const std::string& name : samples.files()) {
    if (name != "sweep" && std::filesystem::path(name).extension() != ".json") continue;
    CHECK_THAT(samples.quietly("nearside report --out - " + name), !Contains("Skipped "));
    ++pages;
  }
  CHECK(pages >= 4);
}

TEST_CASE("format 1: a sweep takes over the folder, and keeps its columns") {
  Samples samples(GENERATE("1", "1.1"));
  const auto headings = [&samples] { return lines_of(samples.path("sweep/results.csv")).front(); };
  const std::string old = headings();
  CHECK_THAT(samples.quietly("nearside sweep sweep.toml --out sweep"), Contains("2 points"));
  for (const std::string_view heading : split_list(old))
    CHECK_THAT("," + headings() + ",", Contains(fmt::format(",{},", heading)));
}

TEST_CASE("format 1: every name of its release is still there") {
  Samples samples(GENERATE("1", "1.1"));
  std::istringstream now(
      samples.quietly("bash '" + (source_folder() / "tests/formats/names").string() + "'"));
  std::set<std::string> names;
  for (std::string name; std::getline(now, name);) names.insert(name);
  std::string lost;
  const Arguments old = lines_of(samples.path("names.txt"));
  for (const std::string& name : old) lost += names.count(name) == 0 ? name + "\n" : "";
  CHECK(old.size() > 500);
  INFO(lost);
  CHECK(lost.empty());
}

TEST_CASE("a later format is refused by name, and its files are left alone") {
  Samples samples;
  samples.quietly(
      R"(sed -i 's/^schema = 1/schema = 2/; s/^schema 1/schema 2/; s/"schema": 1/"schema": 2/' )"
      "*.toml *.spu *.json sweep/sweep.version; cp -r sweep before");
  for (const Arguments& command :
       std::vector<Arguments>{{"run", "--config", "system.toml", "--workload", "spmv"},
                              {"spu", "--script", "kernel.spu"},
                              {"sweep", "sweep.toml", "--out", "other"},
                              {"sweep", "--vary", "seed=1", "--out", "sweep", "--", "spu"},
                              {"reproduce", "experiment.toml"},
                              {"report", "sweep"},
                              {"report", "script.json"},
                              {"report", "comparison.json"},
                              {"report", "claims.json"},
                              {"report", "explain.json"}}) {
    CHECK_THAT(samples.refusal(command), Contains("schema 2 needs a later Nearside"));
  }
  samples.quietly("diff -r before sweep");
  samples.write("odd.toml", "schema = \"new\"\n");
  CHECK_THAT(samples.refusal({"spu", "--config", "odd.toml"}),
             Contains("odd.toml:1:10: error: the schema is"));
}

}  // namespace nearside::test
