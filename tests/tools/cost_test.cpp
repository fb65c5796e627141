// Prices, and a result as a table.

#include "platform/text/text.hpp"
#include "tests/support/support.hpp"

namespace nearside::test {
namespace {

constexpr const char* priced_rack = R"(extends = ["server", "ethernet-100g"]
host.price = 5000
network.price = 700
cost = { years = 3, per_kwh = 0.25 }
switches.bay = { like = "pcie4-switch" }
drives.smart = { like = "smart.toml", count = 4, attach = "bay" }
drives.shelf = { like = "nearline", count = 2, attach = "network", price = 249.5 }
nodes.dpu = { like = "dpu", price = 0 }
)";

}  // namespace

TEST_CASE("cost: the system's is the sum of its parts, and a run pays for its time and energy") {
  Scratch scratch;
  scratch.write("smart.toml", "extends = 'newport'\ndrive.price = 900\n");
  scratch.write("rack.toml", priced_rack);
  scratch.write("read.spu", "pipeline 1MiB from flash to host\nend\n");
  const Arguments run{"run", "--config", "rack.toml", "--script", "read.spu"};
  const Json result = Json::parse(scratch.nearside(run + Arguments{"--json", "-"}).out);
  const Json& cost = result.at("cost");
  const double system = 5000 + 700 + (4 * 900) + (2 * 249.5);
  CHECK(cost.at("system") == system);
  CHECK(cost.at("parts").at("smart") == 3600);
  CHECK(cost.at("unpriced") == Json{"bay"});
  CHECK(cost.at("run") == near((system * seconds_of(result) / (3 * 365.25 * 86400)) +
                               (0.25 * joules_of(result) / 3.6e6)));
  const std::string words = "9799 for the system; no price was given for bay";
  CHECK_THAT(scratch.nearside(run).out, Contains(words));
  CHECK_THAT(scratch.nearside(run + Arguments{"--report", "-"}).out, Contains(words));
}

TEST_CASE("cost: there is none without a price, and a price must be clear") {
  Scratch scratch;
  const Arguments small{"workload.rows=100"};
  CHECK_FALSE(scratch.workload("spmv", small).contains("cost"));
  const Json power_alone = scratch.workload("spmv", small + Arguments{"cost.per_kwh=0.125"});
  CHECK_FALSE(power_alone.at("cost").contains("system"));
  CHECK(power_alone.at("cost").at("unpriced") == Json{"host", "drives"});
  CHECK_THAT(scratch.refusal({"spu", "--set", "drive.price=1,200"}), Contains("without the comma"));
  CHECK_THAT(scratch.refusal({"spu", "--set", "host.price=-1"}), Contains("out of range"));
}

TEST_CASE("CSV: a comparison has the rows that a sweep gives it") {
  Scratch scratch;
  const std::string run = "spu --set workload.rows=500 --set drive.price=80 --compare";
  REQUIRE(scratch
              .shell("nearside " + run +
                     " --csv own.csv && nearside sweep --vary seed=1 --out runs -- " + run)
              .status == 0);
  const std::vector<Arguments> own = rows_of(scratch.read("own.csv"));
  REQUIRE(own.size() == 3);
  CHECK(own[2].at(0) == "coproc");
  CHECK_THAT(scratch.read("own.csv"), Contains(",speedup,") && Contains(",cost.system,"));
  CHECK(scratch.shell("cut -d, -f3- runs/results.csv | sed 's/,[^,]*,[^,]*$//' | cmp - own.csv")
            .status == 0);
}

}  // namespace nearside::test
