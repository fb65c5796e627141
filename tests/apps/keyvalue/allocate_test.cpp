#include <algorithm>
#include <cmath>
#include <set>

#include "apps/workloads/allocation/allocator.hpp"
#include "apps/workloads/allocation/prefixes.hpp"
#include "tests/apps/keyvalue/server_bench.hpp"

namespace nearside::test::servers {
namespace {

using allocation::Directory;
using allocation::Distribution;
using allocation::Drive;
using allocation::Prefix;
using allocation::Scheme;

/// Ranges start at 0, 100, 200 and so on, and their drives have these keys. A drive holds 10.
Directory directory_with(Scheme scheme, std::uint32_t drives, const std::vector<int>& keys) {
  std::vector<Prefix> cuts;
  while (cuts.size() < keys.size()) cuts.push_back(cuts.size() * 100);
  Directory directory(scheme, drives, 10, cuts);
  for (Drive drive = 0; drive < keys.size(); ++drive) {
    for (int key = 0; key < keys[drive]; ++key) directory.add_key(drive);
  }
  return directory;
}

/// Makes the relief, with this cut, and says what it was and what the map is then.
std::string relieve(Directory& directory, Drive full, Prefix cut) {
  const std::optional<allocation::Relief> relief = directory.begin_relief(full);
  if (!relief) return "none";
  directory.end_relief(*relief, cut);
  std::string words;
  for (const auto& move : {relief->merge, relief->split}) {
    if (move) words += fmt::format("{} from {} to {}, ", move->keys, move->from, move->to);
  }
  words += "map";
  for (const allocation::PrefixRange& range : directory.map().ranges()) {
    words += fmt::format(" {}:{}", range.first, range.drive);
    if (range.older) words += fmt::format("+{}", *range.older);
  }
  return words;
}

constexpr std::uint64_t keys_on_drive = 12;

/// Asks each drive what it has.
void check_drives(Context& host, kv::Cluster& cluster, const Directory& directory,
                  const std::vector<Prefix>& stored) {
  std::multiset<Prefix> held;
  for (Drive drive = 0; drive < cluster.servers(); ++drive) {
    const Client client(host, cluster, drive);
    const Arguments keys = client.keys();
    client.disconnect();
    CHECK(keys.size() == directory.keys()[drive]);
    CHECK(keys.size() <= keys_on_drive);
    for (const std::string& key : keys) {
      const allocation::PrefixRange& range =
          directory.map().find(*held.insert(allocation::prefix_of(Key(key))));
      REQUIRE((range.drive == drive || range.older == drive));
    }
  }
  REQUIRE(held == std::multiset<Prefix>(stored.begin(), stored.end()));
}

/// Checks the drives after each batch that has migrated keys. Returns the keys that were stored.
std::vector<Prefix> load_and_check(Context& host, kv::Cluster& cluster,
                                   allocation::Allocator& allocator,
                                   const std::vector<Prefix>& prefixes, std::uint32_t batch) {
  const Directory& directory = allocator.directory();
  std::vector<Prefix> stored;
  for (auto next = prefixes.begin(); next != prefixes.end(); next += batch) {
    const std::uint64_t before = directory.counts().migrations;
    const std::vector<Prefix> added = allocator.load(host, {next, next + batch}, Bytes(5000));
    stored.insert(stored.end(), added.begin(), added.end());
    if (directory.counts().migrations > before) check_drives(host, cluster, directory, stored);
  }
  check_drives(host, cluster, directory, stored);
  return stored;
}

Arguments allocate_with(const Arguments& settings) {
  Arguments arguments{"kinetic", "--workload", "allocate", "--json", "-"};
  for (const std::string& setting : settings) arguments.insert(arguments.end(), {"--set", setting});
  return arguments;
}

}  // namespace

TEST_CASE("allocate: the first ranges are prefixes, or a sample's quantiles") {
  using Cuts = std::vector<Prefix>;
  constexpr Prefix quarter = Prefix{1} << 62U;
  const Cuts sample{80, 10, 70, 20, 60, 30, 50, 40};
  CHECK(first_cuts(Scheme::one_to_all, 4, sample) == Cuts{0});
  CHECK(first_cuts(Scheme::prefix_all, 4, sample) == Cuts{0, quarter, 2 * quarter, 3 * quarter});
  CHECK(first_cuts(Scheme::prefix_all, 3, sample) ==
        Cuts{0, 0x5555555555555555, 0xaaaaaaaaaaaaaaaa});
  CHECK(first_cuts(Scheme::prefix_half, 4, sample) == Cuts{0, 2 * quarter});
  CHECK(first_cuts(Scheme::prefix_half_2drives, 1, sample) == Cuts{0});
  CHECK(first_cuts(Scheme::prefix_half_unknown, 8, sample) == Cuts{0, 30, 50, 70});
  CHECK(first_cuts(Scheme::prefix_half_unknown, 8, {5, 9}) == Cuts{0, 9});
  CHECK(first_cuts(Scheme::prefix_half_unknown, 8, {}) == Cuts{0});
}

TEST_CASE("allocate: each scheme relieves a full drive in its own way") {
  Directory spare = directory_with(Scheme::prefix_half, 4, {10, 1});
  CHECK(relieve(spare, 0, 40) == "5 from 0 to 2, map 0:0 40:2 100:1");

  // Drives 1 and 4 are the emptiest, but are not neighbours.
  Directory merging = directory_with(Scheme::prefix_half, 5, {10, 1, 8, 5, 2});
  CHECK(relieve(merging, 0, 40) == "2 from 4 to 3, 5 from 0 to 4, map 0:0 40:4 100:1 200:2 300:3");
  Directory crowded = directory_with(Scheme::prefix_half, 3, {10, 5, 6});
  CHECK(relieve(crowded, 0, 40) == "none");

  Directory greedy = directory_with(Scheme::prefix_all, 3, {10, 3, 2});
  CHECK(relieve(greedy, 0, 40) == "5 from 0 to 2, map 0:0 40:2 100:1 200:2");
  Directory tight = directory_with(Scheme::prefix_all, 2, {10, 6});
  CHECK(relieve(tight, 0, 80) == "2 from 0 to 1, map 0:0 80:1");

  Directory overlapping = directory_with(Scheme::prefix_half_2drives, 4, {10, 1});
  CHECK(relieve(overlapping, 0, 0) == "map 0:2+0 100:1");
  for (int key = 0; key < 10; ++key) overlapping.add_key(2);
  CHECK(relieve(overlapping, 2, 40) == "5 from 2 to 3, map 0:2+0 40:3+0 100:1");
}

TEST_CASE("allocate: normal keys have the deviation that was asked for") {
  Random random(1);
  double squares = 0;
  for (const Prefix prefix : draw_prefixes(10'000, Distribution::normal, 0.1, random))
    squares += std::pow((static_cast<double>(prefix) * 0x1p-64) - 0.5, 2);
  CHECK(std::sqrt(squares / 10'000) == near(0.1, 0.03));
}

TEST_CASE("allocate: after any migration, every key is where the metadata server says") {
  constexpr std::uint32_t drives = 11;
  Bench bench({"drive.count=11"});
  bench.run([&](Context& host) {
    Random random(1);
    std::uint64_t merges = 0;
    // With one client the drives are checked after every key, and with many after every 30.
    for (const std::uint32_t clients : {1, 30}) {
      for (std::size_t index = 0; index < allocation::scheme_names().size(); ++index) {
        for (const Distribution distribution : {Distribution::uniform, Distribution::normal}) {
          INFO(allocation::scheme_names()[index] << ", clients: " << clients);
          const auto scheme = static_cast<Scheme>(index);
          kv::Cluster& cluster = bench.new_cluster(
              host, {"service.limits.key_range_count=5", "service.limits.outstanding_writes=3"});
          const auto prefixes = draw_prefixes(150, distribution, 0.1, random);
          const auto cuts = first_cuts(scheme, drives, {prefixes.begin(), prefixes.begin() + 20});
          allocation::Allocator allocator({scheme, drives, keys_on_drive, cuts}, cluster, clients,
                                          0);
          const allocation::ReliefCounts& counts = allocator.directory().counts();
          allocator.connect(host);
          const auto stored = load_and_check(host, cluster, allocator, prefixes, clients);
          CHECK(stored.size() > drives * keys_on_drive / 2);
          CHECK(counts.migrations + counts.overflows > 0);
          CHECK(allocator.look_up(host, prefixes).found == stored.size());
          merges += counts.merges;
        }
      }
    }
    CHECK(merges > 0);
  });
}

TEST_CASE("allocate: the answer agrees with the map and with the stores' own counts") {
  Scratch scratch;
  const Arguments settings{
      "drive.count=16",           "workload.scheme=one-to-all", "workload.drive_capacity=200KB",
      "workload.value_size=10KB", "workload.fill=0.5",          "workload.lookups=500"};
  const Outcome outcome =
      scratch.nearside(allocate_with(settings) + Arguments{"--output", "map.csv"});
  REQUIRE(outcome.status == 0);
  CHECK(outcome.err.empty());
  const Json result = Json::parse(outcome.out);
  const Json& answer = result.at("answer");
  CHECK(answer.at("keys_stored") == 160);
  CHECK(answer.at("keys_found") == 500);
  CHECK(answer.at("drives_searched_per_lookup") == 1);

  // Each drive but the first got half of a full one.
  const std::vector<Arguments> rows = rows_of(scratch.read("map.csv"));
  CHECK(answer.at("drives_in_use") == rows.size());
  CHECK(answer.at("bytes_migrated") == (rows.size() - 1) * 100'000);
  CHECK(result.at("metrics").at("store_user_bytes").get<double>() ==
        near(1.6e6 + answer.at("bytes_migrated").get<double>(), 0.01));
  Prefix next = 0;
  int keys = 0;
  for (const Arguments& row : rows) {
    CHECK(std::stoull(row.at(0), nullptr, 16) == next);
    next = std::stoull(row.at(1), nullptr, 16) + 1;
    keys += std::stoi(row.at(3));
  }
  CHECK(next == 0);
  CHECK(keys == 160);
  CHECK(scratch.nearside(allocate_with(settings)).out == outcome.out);
}

TEST_CASE("allocate: it refuses the host, whose one server would do another job") {
  CHECK_THAT(Scratch().refusal({"kinetic", "--workload", "allocate", "--compare", "--set",
                                "drive.count=4", "--set", "workload.scheme=OneToAll"}),
             Contains("has no placements to compare"));
}

TEST_CASE("allocate: each remedy changes something, and leads to a run") {
  Scratch scratch;
  const auto says = [&scratch](const std::string& options) {
    return scratch.shell("nearside kinetic --workload allocate --check " + options).err;
  };
  CHECK_THAT(says(""), Contains("drive.count=16") && !Contains("kinetic"));
  CHECK_THAT(says("--on host"), Contains("leave out --on") && !Contains("kinetic"));
  CHECK_THAT(says("--config host-disk --set drive.cpu.enabled=false"),
             Contains("set drive.cpu.enabled=true"));
  CHECK(says("--set drive.count=2").empty());
  CHECK(says("--config host-ssd --set drive.count=2").empty());
}

TEST_CASE("allocate: bad settings are refused, and one drive gets a hint") {
  Scratch scratch;
  const std::vector<std::pair<std::string, std::string>> cases{
      {"workload.value_size=2MiB", "a server's limit is 1048576"},
      {"workload.drive_capacity=100KiB", "must hold two values"},
      {"store.capacity=1MiB", "a store holds only 1 MiB"},
      {"service.limits.connections=1", "two connections"},
      {"service.limits.key_size=8B", "keys of 16 B"},
      {"workload.scheme=hash", "prefix-half-2drives"}};
  for (const auto& [setting, cause] : cases)
    CHECK_THAT(scratch.refusal(allocate_with({setting})), Contains(cause));
  CHECK_THAT(scratch.refusal(allocate_with({"workload.drive_capacity=3TB"})),
             Contains("lower workload.drive_capacity"));
  CHECK_THAT(scratch.refusal(allocate_with({}) + Arguments{"--input", "keys.txt"}),
             Contains("reads no file"));

  const Outcome cramped =
      scratch.nearside(allocate_with({"workload.fill=1", "store.capacity=8MiB"}));
  CHECK(cramped.status == 1);
  CHECK_THAT(cramped.err, Contains("NO_SPACE: the store is full; lower workload.drive_capacity"));

  const Outcome alone =
      scratch.nearside(allocate_with({"workload.fill=1.5", "workload.lookups=0"}));
  CHECK_THAT(alone.err, Contains("--set drive.count="));
  CHECK(Json::parse(alone.out).at("answer").at("keys_refused") == 64);
}

}  // namespace nearside::test::servers
