#include <array>
#include <cmath>
#include <cstdlib>
#include <deque>
#include <set>

#include "platform/core/divisor.hpp"
#include "platform/core/fifo.hpp"
#include "platform/core/lru_list.hpp"
#include "platform/core/random.hpp"
#include "platform/core/units.hpp"
#include "platform/text/compact_json.hpp"
#include "platform/text/real_text.hpp"
#include "tests/support/support.hpp"

// Each of these stands in for something slower in the standard library, and is checked against it.
namespace nearside::test {
namespace {

std::string real_as_text(double value) {
  std::array<char, longest_real> text{};
  return {text.data(), write_real(text.data(), value)};
}

}  // namespace

TEST_CASE("LRU list: it follows the uses of a map's entries, and loses those that are erased") {
  struct Value {
    LruList<std::pair<const int, Value>>::Link age;
  };
  std::map<int, Value> map;
  LruList<std::pair<const int, Value>> list;
  for (const int key : {1, 2, 3, 4, 1, 3}) list.use(*map.try_emplace(key).first);
  map.erase(4);
  std::vector<int> keys;
  for (const auto& link : list) keys.push_back(link.entry().first);
  CHECK(keys == std::vector{2, 1, 3});
  CHECK(list.oldest().first == 2);
  map.clear();
  CHECK(list.empty());
}

TEST_CASE("a Fifo holds what a deque would") {
  Random random(3);
  Fifo<std::string> fifo;
  std::deque<std::string> expected;
  for (int step = 0; step < 20000; ++step) {
    const std::uint64_t pushes = step / 2000 % 2 == 0 ? 60 : 35;
    if (expected.empty() || random.below(100) < pushes) {
      fifo.push_back(expected.emplace_back(std::to_string(step)));
    } else {
      const auto index =
          static_cast<std::ptrdiff_t>(random.below(2) * random.below(expected.size()));
      REQUIRE((index == 0 ? fifo.take_front() : fifo.take(fifo.begin() + index)) ==
              expected[index]);
      expected.erase(expected.begin() + index);
    }
    REQUIRE(fifo.size() == expected.size());
  }
}

TEST_CASE("round numbers are written short") {
  CHECK(real_as_text(0) == "0");
  CHECK(real_as_text(1) == "1");
  CHECK(real_as_text(10) == "1e1");
  CHECK(real_as_text(21.52) == "2.152e1");
  CHECK(real_as_text(0.1 + 0.2) == "3e-1");
  CHECK(real_as_text(1.00000001e-12) == "1.00000001e-12");
  CHECK(real_as_text(std::nextafter(1000.0, 0.0)) == "1e3");
  CHECK(real_as_text(-2.5) == "-2.5");
}

TEST_CASE("compact JSON is what a parser writes, once the same members are erased") {
  const Json whole = Json::parse(R"({"a": {"b": [1, {"c": "]}, \"", "d": []}], "c": "x \\"},
                                     "b \": ": 2.5, "c": {"c": null}, "d": [[], {"c": 1}]})");
  CHECK(compact_json(whole.dump(2)) == whole.dump());
  const std::vector<std::pair<JsonPath, std::string>> members{
      {{"a"}, "/a"}, {{"c"}, "/c"}, {{"d"}, "/d"}, {{"d", "", "c"}, "/d/1/c"}};
  for (unsigned chosen = 0; chosen < 1U << members.size(); ++chosen) {
    std::set<JsonPath> paths;
    Json rest = whole;
    for (std::size_t member = members.size(); member-- > 0;) {
      if ((chosen >> member) % 2 == 0) continue;
      paths.insert(members[member].first);
      rest = rest.patch({{{"op", "remove"}, {"path", members[member].second}}});
    }
    CHECK(compact_json(whole.dump(1, '\t'),
                       [&](const JsonPath& path) { return paths.count(path) > 0; }) == rest.dump());
  }
  const std::string text = whole.dump();
  for (std::size_t size = 0; size < text.size(); ++size) {
    CHECK_FALSE(Json::accept(compact_json(
        text.substr(0, size), [](const JsonPath& path) { return path.back() == "c"; })));
  }
}

TEST_CASE("strtod reads any written number back to 14 digits") {
  Random random(5);
  for (int exponent = -30; exponent <= 20; ++exponent) {
    const double power = std::pow(10.0, exponent);
    std::vector<double> values{power, std::nextafter(power, 0.0), power * (1 - 1e-15), -power};
    for (int drawn = 0; drawn < 200; ++drawn) values.push_back(power * (1 + 9 * random.fraction()));
    for (const double value : values) {
      const std::string text = real_as_text(value);
      char* end = nullptr;
      REQUIRE(std::abs((std::strtod(text.c_str(), &end) / value) - 1) < 1e-14);
      REQUIRE(*end == '\0');
    }
  }
}

TEST_CASE("seconds are rounded to picoseconds as llround would") {
  Random random(9);
  for (int drawn = 0; drawn < 20000; ++drawn) {
    const double seconds =
        drawn % 2 == 0 ? drawn * 0.25e-12 : std::pow(10.0, 6 - (20 * random.fraction()));
    REQUIRE(from_seconds(seconds).value() ==
            static_cast<std::uint64_t>(std::llround(seconds * 1e12)));
  }
}

TEST_CASE("a divisor gives what the operators do") {
  Random random(3);
  for (int trial = 0; trial < 2000; ++trial) {
    const std::uint64_t power = std::uint64_t{1} << random.below(63);
    const std::uint64_t number = power + (random.below(2) * random.below(power));
    const std::uint64_t wide = random.below(UINT64_MAX) >> random.below(64);
    const auto narrow = static_cast<std::uint32_t>(wide);
    REQUIRE(wide / Divisor(number) == wide / number);
    REQUIRE(wide % Divisor(number) == wide % number);
    REQUIRE(narrow / Divisor(number) == narrow / number);
    REQUIRE(narrow % Divisor(number) == narrow % number);
  }
}

}  // namespace nearside::test
