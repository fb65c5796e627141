#include <bitset>
#include <map>

#include "apps/workloads/mining/counting_plan.hpp"
#include "apps/workloads/mining/rules.hpp"
#include "platform/core/random.hpp"
#include "tests/support/placements.hpp"

namespace nearside::test {
namespace {

/// A set of few items, as a bit for each.
using ItemMask = std::uint32_t;
constexpr unsigned mask_items = 10;

std::string ids_in(ItemMask mask) {
  std::string text;
  for (unsigned item = 0; item < mask_items; ++item) {
    if (std::bitset<mask_items>(mask)[item])
      text += (text.empty() ? "" : " ") + std::to_string(7 * item);
  }
  return text;
}

/// The count of each itemset and rule, by the first three cells of its row of the output.
using CountsByRow = std::map<Arguments, int>;

/// Tries every set of items, and every way to split it, in whole numbers.
CountsByRow by_brute_force(const std::vector<ItemMask>& baskets, int support_percent,
                           int confidence_percent) {
  std::vector<int> counts(1U << mask_items);
  for (const ItemMask basket : baskets) {
    for (ItemMask set = basket; set != 0; set = (set - 1) & basket) ++counts[set];
  }
  CountsByRow rows;
  for (ItemMask set = 1; set < counts.size(); ++set) {
    if (100 * counts[set] < support_percent * static_cast<int>(baskets.size())) continue;
    rows[{"itemset", ids_in(set), ""}] = counts[set];
    for (ItemMask left = (set - 1) & set; left != 0; left = (left - 1) & set) {
      if (100 * counts[set] >= confidence_percent * counts[left])
        rows[{"rule", ids_in(left), ids_in(set & ~left)}] = counts[set];
    }
  }
  return rows;
}

CountsByRow counts_written(const std::string& csv) {
  CountsByRow rows;
  const std::vector<Arguments> written = rows_of(csv);
  for (const Arguments& row : written) rows[{row[0], row[1], row[2]}] = std::stoi(row[3]);
  CHECK(rows.size() == written.size());
  return rows;
}

/// Generated data with about 29,000 candidates, in six passes.
const Arguments many_candidates{"workload.transactions=4000", "workload.items=200",
                                "workload.patterns=100",      "workload.basket_size=10",
                                "workload.support=0.01",      "drive.page_size=1KiB"};

}  // namespace

TEST_CASE("itemsets: the reference answers, by both methods and in every mode") {
  const auto data = data_folder();
  if (!data) return;
  int cases = 0;
  for (const Json& known : Json::parse(read_file(*data / "expected.json"))) {
    if (known.at("workload") != "itemsets") continue;
    const std::string support = "workload.support=" + known.at("set").at("support").dump();
    const Arguments input{"--input", *data / known.at("input").get<std::string>()};
    Scratch scratch;
    const Json count = result_in_every_mode(scratch, "itemsets", {support}, input);
    const Json hybrid = result_in_every_mode(
        scratch, "itemsets", {support, "workload.method=hybrid", "workload.section_size=40"},
        input);
    CHECK(count.at("answer").at("by_size") == known.at("answer").at("by_size"));
    CHECK(hybrid.at("answer_digest") == count.at("answer_digest"));
    CHECK(metric_of(hybrid, "grid_rows") > 1);
    const Json spu = scratch.workload("itemsets", {support}, input);
    CHECK(spu.at("answer_digest") == count.at("answer_digest"));
    ++cases;
  }
  CHECK(cases == 2);
}

TEST_CASE("itemsets: itemsets and rules are those that brute force finds") {
  Scratch scratch;
  for (std::uint64_t seed = 1; seed <= 24; ++seed) {
    Random random(seed);
    // With 100, many counts are exactly at the threshold. 5 are fewer than the drives.
    std::vector<ItemMask> baskets(std::vector<std::size_t>{100, 5, 333}[seed % 3]);
    std::string text;
    for (ItemMask& basket : baskets) {
      while (basket == 0) basket = static_cast<ItemMask>(random.below(1U << mask_items));
      text += ids_in(basket) + "\n";
    }
    scratch.write("t.dat", text);
    const int support = 7 * static_cast<int>(1 + random.below(4));
    const int confidence = 5 * static_cast<int>(8 + random.below(8));
    const Arguments settings{
        fmt::format("workload.support=0.{:02}", support),
        fmt::format("workload.confidence=0.{}", confidence),
        fmt::format("drive.count={}", 1 + random.below(12)),
        seed % 2 == 0 ? "workload.method=count" : "workload.method=hybrid",
        "workload.section_size=3",
        "drive.page_size=512B",
        seed % 4 < 2 ? "drive.dram.capacity=4KiB" : "drive.dram.capacity=1MiB"};
    CAPTURE(seed, settings);
    smart_disk_result(scratch, "itemsets", settings, {"--input", "t.dat", "--output", "found"});
    CHECK(counts_written(scratch.read("found")) == by_brute_force(baskets, support, confidence));
  }
}

TEST_CASE("itemsets: the output has each itemset's support and each rule's confidence") {
  Scratch scratch;
  scratch.write("t.dat", "1 2\n1 2\n1\n1 3\n");
  const Arguments files{"--input", "t.dat", "--output", "found"};
  const Json result = smart_disk_result(scratch, "itemsets", {"workload.support=0.5"}, files);
  CHECK(result.at("answer") == Json{{"by_size", {2, 1}}, {"rules", 1}});
  CHECK(scratch.read("found") ==
        "kind,items,implies,count,support,confidence\nitemset,1,,4,1,\nitemset,2,,2,0.5,\n"
        "itemset,1 2,,2,0.5,\nrule,2,1,2,0.5,1\n");
  scratch.write("t.dat", "1\n2\n");
  CHECK(
      smart_disk_result(scratch, "itemsets", {"workload.support=1", "workload.rules=false"}, files)
          .at("answer") == Json{{"by_size", Json::array()}});
}

TEST_CASE("itemsets: the support threshold is exact for every share in thousandths") {
  for (const std::uint64_t total : {1, 7, 100, 3196, 100000, 999999999}) {
    for (std::uint64_t thousandths = 1; thousandths <= 1000; ++thousandths) {
      const double share = std::stod(fmt::format("{}e-3", thousandths));
      if (least_count(share, total) != ((thousandths * total) + 999) / 1000)
        FAIL(share << " of " << total);
    }
  }
  CHECK(least_count(0.005, 100000) == 500);
}

TEST_CASE("itemsets: the grid has as many rows as have a section each, or as memory needs") {
  const CountingPlan hybrid{CountingPlan::Method::hybrid, 100};
  constexpr std::uint64_t ample = 1'000'000;
  CHECK(hybrid.rows(12, 199, ample) == 1);
  CHECK(hybrid.rows(12, 200, ample) == 2);
  CHECK(hybrid.rows(12, 599, ample) == 4);
  CHECK(hybrid.rows(12, 5000, ample) == 12);
  CHECK(hybrid.rows(7, 699, ample) == 1);
  CHECK(hybrid.rows(12, 150, 40) == 4);
  CHECK(CountingPlan{CountingPlan::Method::count, 100}.rows(12, 5000, 40) == 1);
}

TEST_CASE("itemsets: count distribution sends counts, and hybrid distribution transactions") {
  Scratch scratch;
  std::string text;
  for (int line = 0; line < 40000; ++line)
    text += fmt::format("{} {}\n", 400 + (line % 400), line % 400);
  scratch.write("t.dat", text);
  const auto sent = [&scratch](const Arguments& settings) {
    return bytes_from_drives(smart_disk_result(
        scratch, "itemsets", settings + Arguments{"drive.count=4"}, {"--input", "t.dat"}));
  };
  // All 800 items are frequent. A sum of counts takes 3 messages up a tree and 3 down.
  const double counts = 4 * (800 + (800.0 * 799 / 2));
  CHECK(sent({"workload.support=0.002"}) == near(6 * counts, 0.03));
  // In each of two passes, a transaction of 3 words makes 3 hops. What is frequent adds a little.
  CHECK(sent({"workload.support=0.002", "workload.method=hybrid", "workload.section_size=1"}) ==
        near(2 * 3 * 40000 * 12, 0.05));
}

TEST_CASE("itemsets: what does not fit the memory takes more scans, and hybrid needs fewer") {
  const Scratch scratch;
  const auto run = [&scratch](const Arguments& settings) {
    return smart_disk_result(scratch, "itemsets", many_candidates + settings);
  };
  const Json ample = run({});
  const Json count = run({"drive.dram.capacity=16KiB"});
  const Json hybrid = run({"drive.dram.capacity=16KiB", "workload.method=hybrid"});
  CHECK(count.at("answer_digest") == ample.at("answer_digest"));
  CHECK(hybrid.at("answer_digest") == ample.at("answer_digest"));

  const double data_pages = pages_moved(ample);
  CHECK(data_pages == near(4000 * 11 * 4 / 1024.0, 0.1));
  CHECK(!ample.at("requests").at("operations").contains("write"));
  // A candidate takes six words or more.
  CHECK(metric_of(count, "scans") > metric_of(count, "candidates") * 24 / 16384);
  CHECK(pages_moved(count) > 0.9 * metric_of(count, "scans") * data_pages);
  CHECK(count.at("requests").at("operations").contains("write"));
  CHECK(metric_of(hybrid, "grid_rows") == 8);
  CHECK(metric_of(hybrid, "scans") < metric_of(count, "scans") / 2);
}

TEST_CASE("itemsets: all of the SPU's placements agree") {
  const Json comparison = Scratch().workload(
      "itemsets",
      {"workload.transactions=5000", "workload.support=0.01",
       GENERATE("workload.method=count", "workload.method=hybrid"), "ssd.channels=4"},
      {"--compare"});
  CHECK(comparison.at("runs").size() == 3);
  CHECK(comparison.at("answers_agree") == true);
}

TEST_CASE("itemsets: the defaults find larger itemsets and rules in the generated data") {
  const Json answer = smart_disk_result(Scratch(), "itemsets", {}).at("answer");
  CHECK(answer.at("by_size").size() >= 3);
  CHECK(answer.at("rules") > 0);
}

TEST_CASE("itemsets: per_drive multiplies the transactions") {
  const Scratch scratch;
  const auto digest = [&scratch](const Arguments& settings) {
    return smart_disk_result(scratch, "itemsets", settings).at("answer_digest");
  };
  CHECK(digest({"workload.transactions=500", "workload.per_drive=true", "drive.count=6"}) ==
        digest({"workload.transactions=3000"}));
}

TEST_CASE("itemsets: a size-only run agrees with an executed one") {
  check_size_only_on_smart_disks("itemsets",
                                 {"workload.transactions=350000", "workload.support=0.015",
                                  GENERATE("workload.method=count", "workload.method=hybrid")},
                                 0.05);
}

TEST_CASE("itemsets: what cannot work is refused with the key to change") {
  Scratch scratch;
  const auto refusal = [&scratch](const Arguments& settings) {
    return scratch.refusal(smart_disk_command("itemsets", settings));
  };
  CHECK_THAT(refusal({"workload.support=0"}), Contains("workload.support"));
  CHECK_THAT(refusal({"workload.support=5"}), Contains("workload.support"));
  CHECK_THAT(refusal({"drive.dram.capacity=32KiB"}), Contains("raise drive.dram.capacity"));
  CHECK_THAT(refusal({"workload.transactions=1e9"}), Contains("set workload.mode=size-only"));
  CHECK_THAT(refusal({"workload.transactions=1e11", "workload.mode=size-only"}),
             Contains("raise drive.count"));
  CHECK_THAT(refusal({"workload.transactions=100", "workload.items=1e5", "workload.basket_size=200",
                      "workload.support=0.001"}),
             Contains("more than workload.max_candidates, 10000000; raise workload.support"));
}

}  // namespace nearside::test
