#include <algorithm>
#include <set>

#include "apps/datasets/basket_generator.hpp"
#include "apps/datasets/fimi.hpp"
#include "tests/support/placements.hpp"

namespace nearside::test {
namespace {

using IdLists = std::vector<std::vector<std::uint64_t>>;

IdLists baskets_in(const std::string& text) {
  TextReader reader("t.dat", text);
  const Transactions read = read_fimi(reader);
  IdLists baskets(read.count());
  for (std::uint64_t i = 0; i < read.count(); ++i) {
    for (const Item item : read.at(i)) baskets[i].push_back(read.ids.at(item));
  }
  return baskets;
}

}  // namespace

TEST_CASE("transactions: a file gives the same however it was saved") {
  for (const char* text :
       {"0 7 12345678901\n30\n7 30\n", "0 7 12345678901 \r\n30 \r\n\r\n7 30",
        "\ufeff12345678901\t0\t7\t7\n30\t\t\n30\t7\t\n", "0,7,12345678901\n30,,\n,,\n7, 30,\n",
        "sep=;\n0;7;12345678901\n30;;\n7;30;\n", "\"0\",\"7\",\"12345678901\"\n\"30\"\n7,30\n",
        "\"0 7 12345678901\"\n30\n\"7 30\"\n", "0.0,7.0,12345678901\n30.0,,\n7.0,3e1,\n",
        ",0,1,2\n0,0,7.0,12345678901\n1,30,,\n2,7,30.0,\n",
        "# from the till\n@ITEM=7=milk\n0 7 12345678901\n% more\n30\n7\u00a030\n#\n"}) {
    INFO(text);
    CHECK(baskets_in(text) == IdLists{{0, 7, 12345678901}, {30}, {7, 30}});
  }
}

TEST_CASE("transactions: bad input is refused with its place") {
  Scratch scratch;
  const auto complaint = [&scratch](const std::string& text, int status = 2) {
    scratch.write("t.dat", text);
    const Outcome outcome =
        scratch.nearside(smart_disk_command("itemsets", {}, {"--input", "t.dat"}));
    CHECK(outcome.status == status);
    return outcome.err;
  };
  CHECK_THAT(complaint("1 2\n3 x 4\n"),
             Contains("t.dat:2:3: error: an item must be a whole number from 0 up, not 'x'"));
  CHECK_THAT(complaint("1 -1 2 -2\n"), Contains("t.dat:1:3: error"));
  CHECK_THAT(complaint("1 2.5\n"), Contains("not '2.5'"));
  CHECK_THAT(complaint("1,2 5\n"), Contains("not '1,2'"));
  CHECK_THAT(complaint("NaN,2,3\n1,2\n"), Contains("t.dat:1:1: error"));
  CHECK_THAT(complaint("1,2\n#N/A,3\n"), Contains("t.dat:2:1: error"));
  CHECK_THAT(complaint("milk,bread\nbeer\n"), Contains("names cannot stand for them"));
  for (const char* table :
       {"0,1,0\n1,1,0\n", "milk,tea\n0,1\n1,1\n", ",0,1,2\n0,0,1,0\n1,1,0,0\n2,0,0,1\n"})
    CHECK_THAT(complaint(table), Contains("error: this is a one-hot table"));
  for (const char* lists : {"0 1\n1 0\n0 1\n", "1 1\n7 1\n", "0 1 1\n0 1\n1\n"})
    CHECK(complaint(lists, 0).empty());
  CHECK_THAT(complaint("\n# nothing\n"), Contains("the file is empty"));
  CHECK(complaint("Sales 2024\nitem1,item2\n1,2\n", 0).empty());
}

TEST_CASE("transactions: generated ones have the size that was asked for, and follow the seed") {
  for (const double size : {5.0, 20.0, 64.0}) {
    const BasketGenerator generator{1000, size, 2000, 4};
    const Transactions made = generator.generate(20000, 1);
    CHECK(static_cast<double>(made.items.size()) / 20000 == near(size, 0.01));
    bool are_ascending = true;
    for (std::uint64_t i = 0; i < made.count(); ++i) {
      const ItemSpan items = made.at(i);
      are_ascending =
          are_ascending && items.size > 0 && items[items.size - 1] < 1000 &&
          std::adjacent_find(items.begin(), items.end(), std::greater_equal<>()) == items.end();
    }
    CHECK(are_ascending);
    const std::vector<Item> fewer = generator.generate(100, 1).items;
    CHECK(std::equal(fewer.begin(), fewer.end(), made.items.begin()));
    CHECK(fewer != generator.generate(100, 2).items);
  }
  // One short pattern cannot fill a large basket, and must not be tried for ever.
  const std::vector<Item> items = BasketGenerator{1000, 100, 1, 1}.generate(50, 1).items;
  CHECK(items.size() == 50);
  CHECK(std::set<Item>(items.begin(), items.end()).size() == 1);
}

}  // namespace nearside::test
