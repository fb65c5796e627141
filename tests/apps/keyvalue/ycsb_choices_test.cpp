// YCSB's random choices, held to their formulas.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "apps/workloads/keyvalue/ycsb_records.hpp"
#include "tests/support/support.hpp"

namespace nearside::test {
namespace {

ycsb::Spec ycsb_spec(const Arguments& settings) {
  Config config;
  for (const std::string& setting : settings) config.set(setting);
  ycsb::Spec spec;
  Parameters keys;
  spec.declare(keys);
  REQUIRE(!keys.bind(config).empty());
  return spec;
}

/// Of the draws that go to each record.
std::vector<double> record_shares(const Arguments& settings, std::size_t existing = 1000) {
  constexpr int draws = 400000;
  const ycsb::Spec spec = ycsb_spec(settings);
  ycsb::RecordChooser chooser(spec, 7);
  std::vector<double> shares(existing);
  for (int draw = 0; draw < draws; ++draw) shares.at(chooser.next(existing)) += 1.0 / draws;
  return shares;
}

double share_between(const std::vector<double>& shares, int first, int end) {
  return std::accumulate(shares.begin() + first, shares.begin() + end, 0.0);
}

double zeta(int ranks) {
  double sum = 0;
  for (int rank = 1; rank <= ranks; ++rank) sum += std::pow(rank, -0.99);
  return sum;
}

}  // namespace

TEST_CASE("ycsb: keys have the names that YCSB gives them") {
  const auto key = [](const Arguments& settings, std::uint64_t record) {
    const ycsb::Spec spec = ycsb_spec(settings);
    return ycsb::Records(spec, 1).key_of(record).bytes();
  };
  CHECK(key({}, 0) == "user6284781860667377211");
  CHECK(key({}, 1) == "user8517097267634966620");
  CHECK(key({}, 2) == "user1820151046732198393");
  CHECK(key({"insertorder=ordered", "zeropadding=0"}, 42) == "user42");
  CHECK(key({"insertorder=ordered", "zeropadding=5"}, 42) == "user00042");
}

TEST_CASE("ycsb: Zipfian ranks follow Zipf's law") {
  Zipfian zipfian(1000, ycsb::skew);
  std::vector<double> shares(1000);
  for (int step = 0; step < 100000; ++step) shares.at(zipfian.rank_at(step / 1e5)) += 1e-5;
  for (const int ranks : {1, 2})
    CHECK(share_between(shares, 0, ranks) == near(zeta(ranks) / zeta(1000), 1e-3));
  for (const int ranks : {10, 100, 500})
    CHECK(share_between(shares, 0, ranks) == near(zeta(ranks) / zeta(1000), 0.05));

  zipfian.extend_to(300000);
  CHECK(zipfian.total_weight() == near(zeta(300000)));
  // The sum that YCSB has worked out term by term.
  CHECK(Zipfian(10'000'000'000, ycsb::skew).total_weight() == near(26.46902820178302));
  for (const std::uint64_t ranks : {1, 2, 3})
    CHECK(Zipfian(ranks, ycsb::skew).rank_at(0.999999) == ranks - 1);
}

TEST_CASE("ycsb: records are chosen by each distribution's formula") {
  const std::vector<double> uniform = record_shares({}, 1200);
  CHECK(share_between(uniform, 0, 250) == near(0.25, 0.02));
  CHECK(share_between(uniform, 0, 1000) == near(1));
  for (const double share : record_shares({"requestdistribution=sequential"}))
    REQUIRE(share == near(0.001));

  // On top of its own rank, each record gets an even part of the long tail.
  const std::vector<double> zipfian = record_shares({"requestdistribution=zipfian"});
  CHECK(zipfian.at(6284781860667377211 % 1001) == near((1 / 26.469) + 0.0007, 0.05));
  CHECK(zipfian.at(8517097267634966620 % 1001) ==
        near((std::pow(2, -0.99) / 26.469) + 0.0007, 0.05));

  const std::vector<double> latest = record_shares({"requestdistribution=latest"}, 1500);
  CHECK(latest.back() == near(1 / zeta(1500), 0.02));
  CHECK(share_between(latest, 1400, 1500) == near(zeta(100) / zeta(1500), 0.05));

  CHECK(share_between(record_shares({"requestdistribution=hotspot"}), 0, 200) == near(0.8, 0.01));
  CHECK(share_between(record_shares({"requestdistribution=exponential", "exponential.frac=0.1"}),
                      900, 1000) == near(0.95, 0.01));
}

TEST_CASE("ycsb: a record's size is the sum of its fields, and stays the same") {
  const ycsb::Spec spec = ycsb_spec({"fieldlengthdistribution=uniform", "minfieldlength=50"});
  const ycsb::Records records(spec, 3);
  double sum = 0;
  double squares = 0;
  for (std::uint64_t record = 0; record < 10000; ++record) {
    const auto size = static_cast<double>(records.size_of(record).value());
    sum += size;
    squares += (size - 750) * (size - 750);
  }
  CHECK(sum / 10000 == near(750, 0.005));
  CHECK(squares / 10000 == near(10 * (51.0 * 51 - 1) / 12, 0.05));
  CHECK(records.size_of(5).value() == ycsb::Records(spec, 3).size_of(5).value());
}

TEST_CASE("ycsb: a record can be read once all inserts up to it are answered") {
  const ycsb::Spec spec = ycsb_spec({});
  ycsb::Records records(spec, 1);
  const std::uint64_t first = records.begin_insert();
  records.end_insert(records.begin_insert());
  CHECK(records.existing() == 1000);
  records.end_insert(first);
  CHECK(records.existing() == 1002);
}

}  // namespace nearside::test
