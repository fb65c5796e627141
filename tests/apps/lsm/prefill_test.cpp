#include <cmath>

#include "platform/core/permutation.hpp"
#include "tests/apps/lsm/store_bench.hpp"

namespace nearside::test {
namespace {

/// What a store looks like from outside.
struct Habits {
  std::vector<lsm::LevelSize> levels;
  double read_seconds = 0;
  double missing_keys_from_storage = 0;
};

/// The store has the even keys below 2 `count`.
Habits habits_of(Context& host, lsm::Store& store, std::uint64_t count) {
  constexpr int lookups = 1500;
  Habits habits{store.levels()};
  Random random(2);
  for (int turn = 0; turn < lookups; ++turn) {
    const Instant start = host.now();
    REQUIRE(
        store.get(host, numbered_key(2 * random.below(count)), lsm::Fetch::value).items.size() ==
        1);
    habits.read_seconds += to_seconds(host.now() - start);
    if (store.get(host, numbered_key((2 * random.below(count)) + 1), lsm::Fetch::value)
            .waited_for_storage)
      ++habits.missing_keys_from_storage;
  }
  store.close(host);
  return habits;
}

/// Of a pre-filled store, and of one that took the same puts.
std::pair<Habits, Habits> both_ways(Context& host, const Machine& machine,
                                    const Arguments& settings, bool is_random,
                                    bool waits_for_compaction) {
  constexpr std::uint64_t count = 20'000;
  Random random(1);
  const Permutation order(count, random);
  const auto nth = [&](std::uint64_t index) {
    return kv::Item{numbered_key(2 * (is_random ? order.at(index) : index)), {Bytes(100'000)}};
  };
  // Compactions for seeks come in bursts, which would fall on different reads of so short a sample.
  const lsm::StoreSpec spec = store_spec(settings + Arguments{"compact_for_seeks=false"});
  lsm::Store written(spec, machine, {});
  for (std::uint64_t index = 0; index < count; ++index) {
    written.put(host, nth(index).key, nth(index).value, kv::WriteMode::write_back);
    if (waits_for_compaction) written.settle(host);
  }
  written.flush(host);
  written.settle(host);
  lsm::Store prefilled(spec, machine, {});
  REQUIRE(prefilled.prefill(count, nth));
  return {habits_of(host, prefilled, count), habits_of(host, written, count)};
}

}  // namespace

TEST_CASE("prefill: the levels are exactly those of a fill that waits for each compaction") {
  StoreBench bench({"host.dram.capacity=1300MiB"});
  bench.runtime.run([&](Context& host) {
    for (const char* partitions : {"partitions=1", "partitions=4"}) {
      for (const bool is_random : {false, true}) {
        INFO(partitions << (is_random ? ", random" : ""));
        const auto [prefilled, written] = both_ways(
            host, bench.machine, {partitions, "prefill_outruns_compaction=false"}, is_random, true);
        CHECK(prefilled.read_seconds == near(written.read_seconds, 0.1));
        for (std::size_t level = 0; level < written.levels.size(); ++level) {
          CHECK(prefilled.levels[level].files == written.levels[level].files);
          CHECK(prefilled.levels[level].bytes == written.levels[level].bytes);
        }
      }
    }
  });
}

TEST_CASE("prefill: reads cost what they do after a fill at full speed") {
  StoreBench bench({"host.dram.capacity=1300MiB"});
  const Arguments value_log{"value_log.enabled=true",  "memtable_size=64KiB",
                            "table_size=32KiB",        "level1_size=128KiB",
                            "flush_writes_table=true", "prefill_outruns_compaction=false"};
  bench.runtime.run([&](Context& host) {
    for (const Arguments& settings : {Arguments(), value_log}) {
      for (const bool is_random : {false, true}) {
        INFO((settings.empty() ? "stock" : "value log") << (is_random ? ", random" : ""));
        const auto [prefilled, written] =
            both_ways(host, bench.machine, settings, is_random, false);
        CHECK(prefilled.read_seconds == near(written.read_seconds, 0.1));
        CHECK(std::abs(prefilled.missing_keys_from_storage - written.missing_keys_from_storage) <=
              75);
      }
    }
  });
}

TEST_CASE("prefill: a power cut loses nothing of it") {
  StoreBench bench;
  const lsm::StoreSpec spec =
      store_spec({"value_log.enabled=true", "memtable_size=64KiB", "partitions=2"});
  lsm::Store store(spec, bench.machine, {});
  constexpr std::uint64_t count = 5000;
  REQUIRE(store.prefill(count, [](std::uint64_t index) {
    return kv::Item{numbered_key(index), {Bytes(index % 2 == 0 ? 100 : 5000)}};
  }));
  bench.runtime.run([&](Context& host) {
    store.cut_power(host);
    CHECK(
        store.scan(host, {}, kv::Direction::ascending, 2 * count, lsm::Fetch::value).items.size() ==
        count);
    store.close(host);
  });
}

}  // namespace nearside::test
