#include "apps/workloads/mining/known_walks.hpp"

#include <algorithm>

#include "apps/datasets/basket_generator.hpp"
#include "tests/support/support.hpp"

namespace nearside::test {
namespace {

class PlainRecords final : public Records {
 public:
  explicit PlainRecords(const Transactions& all) : Records(all.count(), all.count()), all_(all) {}

  ItemSpan items_of(std::uint64_t record, std::vector<Item>& /*scratch*/) const override {
    return all_.at(record);
  }
  [[nodiscard]] Operations cost_of_items() const override { return {}; }

 private:
  [[nodiscard]] std::uint64_t words_before(std::uint64_t record) const override { return record; }

  const Transactions& all_;
};

/// Of the first eight items.
ItemsetList all_pairs_of_eight() {
  ItemsetList pairs(2);
  for (Item first = 0; first < 8; ++first) {
    for (Item second = first + 1; second < 8; ++second) pairs.add(ItemSpan::of({first, second}));
  }
  return pairs;
}

void check_known_walks(const Transactions& baskets, bool has_rare_ones) {
  const PlainRecords records(baskets);
  const RecordKinds kinds(records);
  CHECK((kinds.count() == RecordKinds::rare) == has_rare_ones);

  const ItemsetList pairs = all_pairs_of_eight();
  CandidateTree tree(pairs, {0, pairs.size()});
  std::vector<Count> expected(pairs.size());
  std::vector<Count> walked(pairs.size());
  std::uint64_t steps = 0;
  for (std::uint64_t record = 0; record < baskets.count(); ++record) {
    const ItemSpan basket = baskets.at(record);
    steps += tree.count(basket, walked);
    for (std::uint64_t pair = 0; pair < pairs.size(); ++pair) {
      if (std::includes(basket.begin(), basket.end(), pairs[pair].begin(), pairs[pair].end()))
        ++expected[pair];
    }
  }

  std::vector<Count> counts(pairs.size());
  CHECK(KnownWalks(tree, records, kinds).count({0, baskets.count()}, counts) == steps);
  CHECK(counts == expected);
}

}  // namespace

TEST_CASE("known walks: records of a few kinds count as by brute force, and cost every step") {
  check_known_walks(BasketGenerator{10, 4, 50, 2}.generate(20000, 1), false);
}

TEST_CASE("known walks: so do records of more kinds than there are numbers, or room for finds") {
  check_known_walks(BasketGenerator{40, 10, 500, 2}.generate(100000, 1), true);
  check_known_walks(BasketGenerator{30, 24, 500, 2}.generate(200000, 1), true);
}

}  // namespace nearside::test
