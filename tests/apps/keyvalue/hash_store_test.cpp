#include <algorithm>
#include <map>
#include <numeric>

#include "apps/software/kv/hash/spill_area.hpp"
#include "apps/software/kv/server/sharding.hpp"
#include "platform/core/random.hpp"
#include "tests/apps/keyvalue/client_run.hpp"
#include "tests/apps/keyvalue/server_bench.hpp"

namespace nearside::test::servers {
namespace {

ClientRun ycsb_on_redis(const Arguments& settings) {
  return ClientRun(Arguments{"--config", "redis", "--workload", "ycsb", "readproportion=1",
                             "updateproportion=0"} +
                   settings);
}

Request sized_put(int key, std::uint64_t size) {
  return put(fmt::format("{:04}", key), {Bytes(size)});
}

Request numbered(Command kind, int key) {
  return command(kind, fmt::format("{:04}", key));
}

}  // namespace

TEST_CASE("sharding: slots are those that Redis Cluster's documents give") {
  CHECK(kv::hash_slot("123456789") == 0x31c3);
  CHECK(kv::hash_slot("somekey") == 11058);
  CHECK(kv::hash_slot("foo{hash_tag}") == 2515);
  CHECK(kv::hash_slot("bar{hash_tag}") == 2515);
  // These are the answers of redis-server 7.0.15 to CLUSTER KEYSLOT.
  CHECK(kv::hash_slot("") == 0);
  CHECK(kv::hash_slot("foo{}{bar}") == 8363);
  CHECK(kv::hash_slot("foo{{bar}}zap") == 4015);
  CHECK(kv::hash_slot("foo{bar}{zap}") == 5061);
  CHECK(kv::hash_slot("a}b{c") == 13587);
  CHECK(kv::hash_slot("user6284781860667377211") == 10488);
  CHECK(kv::hash_slot("é") == 10180);
  // redis-cli gives three servers the slots 0-5460, 5461-10922 and 10923-16383.
  for (const auto& [slot, server] : std::map<std::uint32_t, std::uint32_t>{
           {0, 0}, {5460, 0}, {5461, 1}, {10922, 1}, {10923, 2}, {16383, 2}})
    CHECK(kv::server_of_slot(slot, 3) == server);
  CHECK(kv::server_of_slot(16383, 16384) == 16383);
}

TEST_CASE("sharding: a key goes to the server of its slot, whether it was put or pre-filled") {
  const std::string prefill = GENERATE("prefill=none", "prefill=random");
  for (const ClientRun& run :
       {ycsb_on_redis({"drive.count=4", prefill}),
        ClientRun({"service.sharding=hash", "drive.count=4", "value_size=100", prefill,
                   "phases=overwrite,fillseq,readrandom"})}) {
    std::map<std::string, int> gets;
    for (const KeyRow& row : run.rows) {
      if (row.command != "get") continue;
      REQUIRE(row.status == "SUCCESS");
      REQUIRE(row.server == std::to_string(kv::hash_slot(row.key) / 4096));
      ++gets[row.server];
    }
    REQUIRE(gets.size() == 4);
    for (const auto& server : gets) CHECK(server.second == Approx(250).margin(75));
  }
}

TEST_CASE("hash store: it evicts the least recently used, and a miss reads one record") {
  Bench bench({});
  bench.run([&](Context& host) {
    kv::Cluster& cluster = bench.new_cluster(host, {"store.engine=hash", "store.cache_size=20KB"});
    const Client client(host, cluster);
    std::vector<int> by_age;
    Random random(5);
    double misses = 0;
    for (int step = 0; step < 2000; ++step) {
      const int key = step < 50 ? step : static_cast<int>(random.below(50));
      const auto cached = std::find(by_age.begin(), by_age.end(), key);
      if (step < 50 || random.below(3) == 0) {
        client.must(sized_put(key, 1000));
      } else {
        REQUIRE(client(numbered(Command::get, key)).waited_for_storage == (cached == by_age.end()));
        misses += cached == by_age.end() ? 1 : 0;
      }
      if (cached != by_age.end()) by_age.erase(cached);
      by_age.push_back(key);
      if (by_age.size() > 20) by_age.erase(by_age.begin());
    }
    CHECK(tally_of(cluster, "store_cache_misses") == misses);
    CHECK(tally_of(cluster, "store_read_bytes") == misses * (16 + 4 + 1000));
    CHECK(tally_of(cluster, "store_cached_bytes") == 20000);
  });
}

TEST_CASE("hash store: uniform reads hit as often as the cache's share of the values") {
  // The keys of 4000 records take 456 KB, so the last of these leaves 1 MB for values too.
  const auto [bound, share] =
      GENERATE(table<Arguments, double>({{{"store.cache_size=3MB"}, 0.75},
                                         {{"store.cache_size=1MB"}, 0.25},
                                         {{"store.cache_size=0B"}, 0},
                                         {{"drive.dram.reserved=535414912B"}, 0.25}}));
  const ClientRun run =
      ycsb_on_redis(bound + Arguments{"recordcount=4000", "operationcount=4000", "prefill=random"});
  CAPTURE(bound);
  CHECK(run.figure(1, "found") == 4000);
  CHECK(1 - run.figure(1, "storage_share") == Approx(share).margin(0.025));
  CHECK(run.result.at("metrics").at("store_cache_misses") ==
        near(4000 * run.figure(1, "storage_share")));
}

TEST_CASE("hash store: from memory, a server goes as fast as one core does its operations") {
  const double megahertz = GENERATE(50, 200);
  const int drives = GENERATE(1, 4);
  const ClientRun run = ycsb_on_redis(
      {"prefill=true", "operationcount=20000", "insertorder=ordered", "zeropadding=96",
       "threadcount=128", "requestdistribution=sequential", "drive.cpu.cores=4", "host.count=4",
       fmt::format("drive.count={}", drives), fmt::format("drive.cpu.clock={}MHz", megahertz)});
  // A key has 100 bytes and a value 1000. The other cores do the network's work.
  const double cycles = 1.5 * (5000 + (100 * 3.4) + (1000 * 0.16));
  CHECK(run.figure(1, "ops_per_s") == near(drives * megahertz * 1e6 / cycles, 0.03));
}

TEST_CASE("key-value clients: threads are dealt out over the hosts") {
  const std::string workload = GENERATE("ycsb", "kvbench");
  const ClientRun run(Arguments{"--workload", workload, "host.count=4"} +
                      (workload == "ycsb" ? Arguments{"threadcount=3"}
                                          : Arguments{"threads=3", "value_size=1000"}));
  const auto busy = [&run](int host) {
    return test::figure(run.result, fmt::format("host{}.cpu", host), "busy_s");
  };
  CHECK(busy(0) > 0);
  CHECK(busy(1) == near(busy(0), 0.02));
  CHECK(busy(2) == near(busy(0), 0.02));
  CHECK(busy(3) == 0);
}

TEST_CASE("hash store: a full one refuses puts with the cause, and loses nothing") {
  Bench bench({"drive.dram.capacity=129MiB", "drive.page_size=64KiB"});
  bench.run([&](Context& host) {
    const auto fill = [&](const Arguments& settings, std::uint64_t size, int expected) {
      const Client client(host, bench.new_cluster(host, Arguments{"store.engine=hash"} + settings));
      for (int key = 0; key < expected; ++key) client.must(sized_put(key, size));
      const Reply refused = client(sized_put(expected, size));
      CHECK(refused.status == Status::no_space);
      client.must(sized_put(0, size));
      for (int key = 0; key < expected; ++key) client.must(numbered(Command::get, key));
      client.must(numbered(Command::remove, 1));
      client.must(sized_put(expected, size));
      return refused.cause;
    };
    CHECK(fill({"store.capacity=3MB"}, 30000 - 20, 100) == "the store is full");
    CHECK(fill({"store.entry_size=16380B"}, 10, 64) == "the store's keys fill its memory");
  });
}

TEST_CASE("hash store: a disk that is nearly full and goes round many times keeps every value") {
  Bench bench({});
  bench.run([&](Context& host) {
    bench.new_cluster(host);
    Config config;
    config.load("redis");
    config.set("store.cache_size=4MB");
    kv::ClusterSpec spec;
    Parameters keys;
    spec.declare(keys, config);
    static_cast<void>(keys.bind(config));
    Machine machine = load_system("kinetic").machine();
    machine.capacity = Bytes(20'000'000);
    kv::Cluster cluster(spec, machine, Placement::drive);
    const Client client(host, cluster);

    std::map<int, std::uint64_t> sizes;
    std::uint64_t used = 0;
    int refusals = 0;
    Random random(9);
    for (int step = 0; step < 3000; ++step) {
      const auto key = static_cast<int>(random.below(135));
      const std::uint64_t size = random.below(300'000);
      const std::uint64_t after = used + size + 20 - (sizes.count(key) > 0 ? sizes[key] + 20 : 0);
      const bool fits = after <= 19'600'000;
      REQUIRE(client.status(sized_put(key, size)) == (fits ? Status::success : Status::no_space));
      refusals += fits ? 0 : 1;
      if (!fits) continue;
      sizes[key] = size;
      used = after;
    }
    CHECK(refusals > 100);
    CHECK(tally_of(cluster, "store_written_bytes") > 10 * 20e6);
    client.must(command(Command::flush));
    cluster.cut_power(host, 0);
    for (const auto& [key, size] : sizes)
      CHECK(client(numbered(Command::get, key)).value_bytes == Bytes(size));
    cluster.close(host);
  });
}

TEST_CASE("hash store: slots never overlap, even when they come in pieces") {
  Machine machine;
  machine.capacity = Bytes(5000);
  hashtable::SpillArea area({machine, {}});
  std::vector<hashtable::Slot> slots;
  Random random(2);
  int in_pieces = 0;
  for (int step = 0; step < 400; ++step) {
    const Bytes size(1 + random.below(400));
    while (area.free() < size) {
      std::swap(slots[random.below(slots.size())], slots.back());
      area.give_back(slots.back());
      slots.pop_back();
    }
    slots.push_back(area.take(size));
    in_pieces += area.requests(Access::read, {slots.back()}).size() > 1 ? 1 : 0;
    std::vector<int> holders(5000);
    for (const BlockRequest& request : area.requests(Access::read, slots)) {
      for (std::uint64_t byte = 0; byte < request.size.value(); ++byte)
        ++holders.at(request.address + byte);
    }
    REQUIRE(*std::max_element(holders.begin(), holders.end()) == 1);
    REQUIRE(Bytes(std::accumulate(holders.begin(), holders.end(), 0)) + area.free() == Bytes(5000));
  }
  CHECK(in_pieces > 10);
}

TEST_CASE("hash store: the other engine's keys, and more data than fits, are refused") {
  const std::vector<std::pair<Arguments, std::string>> cases{
      {{"store.engine=btree"}, "expected lsm or hash"},
      {{"store.cache_size=1MB"}, "'store.cache_size' is not used, because the store is a tree"},
      {{"--config", "redis", "store.bloom_bits=4"},
       "because the store is a hash table (see store.engine)"},
      {{"--config", "redis", "store.capacity=9TB"}, "a store can use only"},
      {{"--config", "redis", "prefill=true", "store.capacity=100MB"}, "do not fit in a store of"},
      {{"--config", "redis", "num=1e7"}, "would take 10 TB, but the stores have only 4"},
      {{"--config", "redis", "--workload", "ycsb", "recordcount=1e10"}, "workload.recordcount"},
      {{"service.sharding=ring"}, "expected round-robin or hash"}};
  Scratch scratch;
  for (const auto& [arguments, cause] : cases)
    CHECK_THAT(scratch.refusal(kinetic_command(arguments)), Contains(cause));
  // A preset's are dropped.
  const Json store = ClientRun({"store.engine=hash", "num=5"}).result.at("config").at("store");
  CHECK(store.at("cache_size") == "500MB");
  CHECK(!store.contains("memtable_size"));
}

}  // namespace nearside::test::servers
