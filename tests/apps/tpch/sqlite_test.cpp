// The queries against their SQL, on rows that crowd round every bound and repeat keys.

#include <fmt/ranges.h>
#include <sqlite3.h>

#include <memory>

#include "platform/core/random.hpp"
#include "tests/support/smartdisk.hpp"

namespace nearside::test {
namespace {

class Database {
 public:
  Database() {
    sqlite3* opened = nullptr;
    REQUIRE(sqlite3_open(":memory:", &opened) == SQLITE_OK);
    database_.reset(opened);
  }

  Json rows(const std::string& sql) {
    const auto add_row = [](void* all, int columns, char** cells, char** /*names*/) {
      Json& row = static_cast<Json*>(all)->emplace_back();
      for (int i = 0; i < columns; ++i) {
        row.push_back(Json::accept(cells[i]) ? Json::parse(cells[i]) : Json(cells[i]));
      }
      return 0;
    };
    Json all = Json::array();
    REQUIRE(sqlite3_exec(database_.get(), sql.c_str(), add_row, &all, nullptr) == SQLITE_OK);
    return all;
  }

 private:
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_{nullptr, sqlite3_close};
};

}  // namespace

TEST_CASE("tpch: the queries agree with SQLite") {
  Random random(12);
  const auto any_of = [&random](const Arguments& choices) {
    return choices[random.below(choices.size())];
  };
  const Arguments dates{"1993-12-30", "1993-12-31", "1994-01-01", "1994-06-01",
                        "1994-12-31", "1995-01-01", "1998-09-02", "1998-09-03"};
  Database database;
  database.rows(
      "create table l(k, qty real, price real, disc real, tax real, flag, status, ship, "
      "due, got, mode); create table o(k, priority)");
  std::string line_items;
  std::string orders;
  for (int row = 0; row < 6000; ++row) {
    const Arguments cells{std::to_string(random.below(900)),
                          any_of({"1", "23.99", "24", "50"}),
                          fmt::format("{}.{:02}", random.below(100000), random.below(100)),
                          any_of({"0.04", "0.05", "0.07", "0.08"}),
                          any_of({"0.00", "0.08"}),
                          any_of({"A", "N", "R"}),
                          any_of({"F", "O"}),
                          any_of(dates),
                          any_of(dates),
                          any_of(dates),
                          any_of({"MAIL", "SHIP", "REG AIR"})};
    line_items += fmt::format("{}|1|1|1|{}|NONE|{}|text|\n", cells.front(),
                              fmt::join(cells.begin() + 1, cells.end() - 1, "|"), cells.back());
    database.rows(fmt::format("insert into l values('{}')", fmt::join(cells, "','")));
    const std::uint64_t key = 100 + random.below(3000);
    const std::string priority = any_of({"1-URGENT", "2-HIGH", "3-MEDIUM", "5-LOW"});
    orders += fmt::format("{}|1|O|1.00|1994-01-01|{}|Clerk|0|text|\n", key, priority);
    database.rows(fmt::format("insert into o values('{}', '{}')", key, priority));
  }
  Scratch scratch;
  scratch.write("t/lineitem.tbl", line_items);
  scratch.write("t/orders.tbl", orders);

  const std::vector<std::pair<std::string, std::string>> queries{
      {"1",
       "select flag, status, sum(qty), sum(price), sum(price * (1 - disc)), sum(price * (1 - disc) "
       "* (1 + tax)), "
       "avg(qty), avg(price), avg(disc), count(*) from l where ship <= date('1998-12-01', '-90 "
       "days') "
       "group by 1, 2 order by 1, 2"},
      {"6",
       "select sum(price * disc) from l where ship >= '1994-01-01' and ship < '1995-01-01' and "
       "disc "
       "between 0.05 and 0.07 and qty < 24"},
      {"12",
       "select mode, sum(priority < '3'), sum(priority > '3') from l join o using (k) where mode "
       "in "
       "('MAIL', 'SHIP') and due < got and ship < due and got >= '1994-01-01' and got < "
       "'1995-01-01' "
       "group by 1 order by 1"}};
  for (const auto& [number, sql] : queries) {
    const Json expected = database.rows(sql);
    REQUIRE(!expected.empty());
    for (const std::string join : {"hash", "nested-loop"}) {
      const Json result =
          smartdisk({"--input", scratch.path("t")},
                    {"workload.query=" + number, "workload.join=" + join,
                     fmt::format("workload.aggregate_first={}", join == "hash"),
                     "drive.groups=[3,2]", "drive.page_size=512B", "drive.dram.capacity=2KiB"});
      check_same_rows(result.at("answer").at("rows"), expected, 1e-12);
    }
  }
}

}  // namespace nearside::test
