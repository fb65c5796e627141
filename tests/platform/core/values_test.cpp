#include <algorithm>
#include <cmath>
#include <random>

#include "platform/core/error.hpp"
#include "platform/core/quantity.hpp"
#include "platform/core/random.hpp"
#include "platform/core/statistics.hpp"
#include "platform/text/numbers.hpp"
#include "platform/text/text.hpp"
#include "tests/support/support.hpp"

namespace nearside::test {

TEST_CASE("quantities: units have their standard worth") {
  CHECK(parse_quantity("4KiB", dimension::size) == 4096);
  CHECK(parse_quantity("4KB", dimension::size) == 4000);
  CHECK(parse_quantity(" 1.5 GiB ", dimension::size) == 1.5 * 1024 * 1024 * 1024);
  CHECK(parse_quantity("24Gb/s", dimension::bandwidth) == 3e9);
  CHECK(parse_quantity("10Gbps", dimension::bandwidth) == 1.25e9);
  CHECK(parse_quantity("2.5ns/B", dimension::bandwidth) == near(400e6));
  CHECK(parse_quantity("400MHz", dimension::frequency) == 400e6);
  CHECK(parse_quantity("25\u00b5s", dimension::time) == near(25e-6));
  CHECK(parse_quantity("1e-3s", dimension::time) == 1e-3);
  CHECK(parse_quantity("156mW", dimension::power) == near(0.156));
  CHECK(parse_quantity("7.5pJ/bit", dimension::energy_per_byte) == near(60e-12));
  CHECK(parse_quantity("25%", dimension::number) == 0.25);
}

TEST_CASE("quantities: a doubtful one is refused with its cause") {
  CHECK_THROWS_WITH(parse_quantity("25", dimension::time), Contains("no unit"));
  CHECK_THROWS_WITH(parse_quantity("25MHz", dimension::time), Contains("it is a frequency"));
  CHECK_THROWS_WITH(parse_quantity("4kb", dimension::size), Contains("did you mean kB or KB"));
  CHECK_THROWS_WITH(parse_quantity("4K", dimension::size), Contains("KB or KiB"));
  CHECK_THROWS_WITH(parse_quantity("1gb/s", dimension::bandwidth), Contains("GB/s or Gb/s"));
  CHECK(parse_quantity("2,5ns", dimension::time) == parse_quantity("2.5ns", dimension::time));
  CHECK_THROWS_WITH(parse_quantity("2,500ns", dimension::time), Contains("2.500 or 2500"));
  CHECK_THROWS_WITH(parse_quantity("2,500,000ns", dimension::time), Contains("comma"));
  for (const char* text : {"", "us", "nan", "inf", "1e999s", "--1s"}) {
    CHECK_THROWS_AS(parse_quantity(text, dimension::time), ValueError);
  }
}

TEST_CASE("quantities: the text of one reads back") {
  Random random(1);
  for (const Dimension kind :
       {dimension::size, dimension::time, dimension::power, dimension::bandwidth,
        dimension::energy_per_byte, dimension::number}) {
    for (int i = 0; i < 200; ++i) {
      const double value = std::pow(10, (random.fraction() * 24) - 12);
      CHECK(parse_quantity(to_text(Quantity{value, kind}), kind) == near(value, 1e-13));
    }
  }
  CHECK(to_text(Quantity{4096, dimension::size}) == "4KiB");
  CHECK(with_prefix(0.99999, "J") == "1 J");
  CHECK(with_prefix(4.6786e-5, "s") == "46.79 us");
}

TEST_CASE("units: a transfer is converted whole, and time cannot wrap") {
  // A third of a nanosecond a byte would lose 0.1% if it were rounded first.
  CHECK((Bytes(3'000'000'000) / Bandwidth(3e9)).value() == 1'000'000'000'000);
  CHECK_THROWS_AS(from_seconds(101 * 86400.0), SimulationError);
}

TEST_CASE("numbers: the forms that programs write") {
  CHECK(parse_real("+1.5D+02") == 150);
  CHECK(parse_real("12.") == 12);
  CHECK(parse_real("-.5") == -0.5);
  CHECK(parse_count("1e+05") == 100000U);
  CHECK(parse_count("18446744073709551615") == 18446744073709551615U);
  for (const char* text : {"", "1.5", "-1", "1x", "18446744073709551616"})
    CHECK(!parse_count(text));
}

TEST_CASE("suggestions: only for a near miss") {
  const std::vector<std::string> names{"channels", "packages"};
  CHECK(suggestion("chanenls", names) == "; did you mean 'channels'?");
  CHECK(suggestion("voltage", names, "none") == "none");
}

TEST_CASE("random numbers: the standard's sequence, evenly spread") {
  // The C++ standard gives the 10000th value of this engine for the seed 5489.
  Random random(5489);
  for (int i = 1; i < 10000; ++i) random.fraction();
  CHECK(random.fraction() == static_cast<double>(9981545732273789042U >> 11U) * 0x1p-53);
  std::vector<int> counts(6);
  for (int i = 0; i < 60000; ++i) ++counts.at(random.below(6));
  for (const int count : counts) CHECK(count == near(10000, 0.05));
}

TEST_CASE("random numbers: a draw that would bias a bound is dropped") {
  // 2^64 leaves a quarter of itself over this bound.
  constexpr std::uint64_t quarter = std::uint64_t{1} << 62U;
  Random random(7);
  std::mt19937_64 engine(7);
  for (int i = 0; i < 1000; ++i) {
    if (const std::uint64_t draw = engine(); draw >= quarter)
      REQUIRE(random.below(3 * quarter) == draw % (3 * quarter));
  }
}

TEST_CASE("histogram: percentiles agree with sorting") {
  Random random(2);
  DurationHistogram histogram;
  std::vector<std::uint64_t> samples;
  double sum = 0;
  for (int i = 0; i < 10000; ++i) {
    samples.push_back(static_cast<std::uint64_t>(std::pow(10, random.fraction() * 15)));
    histogram.add(Duration(samples.back()));
    sum += static_cast<double>(samples.back());
  }
  std::sort(samples.begin(), samples.end());
  for (const std::size_t rank : {1U, 700U, 5000U, 9900U, 9999U}) {
    const std::uint64_t found = histogram.percentile(static_cast<double>(rank) / 10000).value();
    CHECK(found >= samples[rank - 1]);
    CHECK(found <= samples[rank - 1] + (samples[rank - 1] / 1000));
  }
  CHECK(histogram.max().value() == samples.back());
  const std::vector<Duration> all = histogram.percentiles();
  REQUIRE(all.size() == 101);
  for (std::size_t percent = 0; percent <= 100; ++percent)
    CHECK(all[percent] == histogram.percentile(static_cast<double>(percent) / 100));
  CHECK(histogram.mean_seconds() == near(sum / 1e4 / 1e12));
}

}  // namespace nearside::test
