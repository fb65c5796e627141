// Size-only runs of the workloads whose nodes get uneven shares of the data.

#include <cmath>
#include <numeric>

#include "apps/workloads/random_deal.hpp"
#include "tests/support/smartdisk.hpp"

namespace nearside::test {
namespace {

Json result_on(const std::string& preset, const std::string& workload, const Arguments& more) {
  const Outcome outcome = Scratch().nearside(
      Arguments{"run", "--config", preset, "--workload", workload, "--json", "-"} + more);
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  return Json::parse(outcome.out);
}

const Arguments without_data{"--set", "workload.mode=size-only"};

}  // namespace

TEST_CASE("size-only: at the default sizes, sort and tpch are within 5% on every placement") {
  for (const auto& [preset, workload] :
       {std::pair{"spu", "tpch"}, {"oed", "tpch"}, {"csd-array", "sort"}, {"smartdisk", "sort"}}) {
    const Json executed = result_on(preset, workload, {"--compare"}).at("runs");
    const Json sized =
        result_on(preset, workload, without_data + Arguments{"--compare"}).at("runs");
    for (std::size_t run = 0; run < executed.size(); ++run) {
      CAPTURE(preset, workload, run);
      CHECK(!sized.at(run).contains("answer"));
      CHECK(seconds_of(sized.at(run)) == near(seconds_of(executed.at(run)), 0.05));
      CHECK(joules_of(sized.at(run)) == near(joules_of(executed.at(run)), 0.05));
    }
  }
}

TEST_CASE("size-only: on data that it does not make, it is within 5% of the mean over seeds") {
  struct Case {
    const char* preset;
    const char* workload;
    const char* place;
    const char* size;
  };
  constexpr int seeds = 3;
  for (const auto& [preset, workload, place, size] :
       {Case{"spu", "tpch", "coproc", "workload.scale=0.15"},
        {"server", "sort", "host", "workload.size=17MiB"},
        {"smartdisk", "sort", "drive", "workload.size=24MiB"}}) {
    CAPTURE(preset, workload);
    const Arguments options{"--on", place, "--set", size};
    double seconds = 0;
    double joules = 0;
    for (int seed = 1; seed <= seeds; ++seed) {
      const Json run =
          result_on(preset, workload, options + Arguments{"--seed", std::to_string(seed)});
      seconds += seconds_of(run) / seeds;
      joules += joules_of(run) / seeds;
    }
    const Json sized = result_on(preset, workload, options + without_data);
    CHECK(seconds_of(sized) == near(seconds, 0.05));
    CHECK(joules_of(sized) == near(joules, 0.05));
  }
}

TEST_CASE("size-only: a deal gives each part the mean and the variance of a binomial") {
  constexpr int deals = 4000;
  const std::vector<double> chances{0.1, 0.4, 0.2, 0.3};
  RandomDeal deal(chances, 1);
  for (const std::uint64_t items : {3U, 40U, 1'000'000U}) {
    std::vector<double> sums(chances.size());
    std::vector<double> squares(chances.size());
    bool is_complete = true;
    for (int round = 0; round < deals; ++round) {
      const std::vector<std::uint64_t> counts = deal.counts(items);
      is_complete =
          is_complete && std::accumulate(counts.begin(), counts.end(), std::uint64_t{0}) == items;
      for (std::size_t part = 0; part < chances.size(); ++part) {
        const double excess =
            static_cast<double>(counts[part]) - (static_cast<double>(items) * chances[part]);
        sums[part] += excess;
        squares[part] += excess * excess;
      }
    }
    CHECK(is_complete);
    for (std::size_t part = 0; part < chances.size(); ++part) {
      CAPTURE(items, part);
      const double variance = static_cast<double>(items) * chances[part] * (1 - chances[part]);
      CHECK(std::abs(sums[part]) < 4 * std::sqrt(variance * deals));
      CHECK(squares[part] / deals == near(variance, 0.1));
    }
  }
}

}  // namespace nearside::test
