// The figures of kvbench are held to its latency file, and its keys to their definitions.

#include <set>

#include "tests/apps/keyvalue/client_run.hpp"

namespace nearside::test {
namespace {

ClientRun kvbench(const std::string& phases, Arguments settings = {}) {
  settings.insert(settings.begin(), {"phases=" + phases, "num=200", "value_size=1000"});
  return ClientRun(settings);
}

std::vector<int> found_by_phase(const ClientRun& run) {
  std::vector<int> found;
  for (const Json& phase : run.answer().at("phases")) found.push_back(phase.at("found"));
  return found;
}

}  // namespace

TEST_CASE("kvbench: each phase takes its keys in its own order") {
  const auto keys = [](const char* phase, const char* command, const char* setting = "depth=1") {
    return kvbench(phase, {"prefill=sequential", "depth=1", setting}).keys_of(command);
  };
  const Arguments rising = numbered_keys(0, 200);
  CHECK(keys("fillseq", "put") == rising);
  CHECK(keys("readseq", "get", "reads=1000") == rising);
  CHECK(keys("deleteseq", "delete", "reads=5") == numbered_keys(0, 5));
  CHECK(keys("readreverse", "get", "reverse_with=get") == numbered_keys(199, 200, -1));
  CHECK(keys("readreverse", "get_previous") == numbered_keys(200, 200, -1));
  for (const Arguments& shuffled : {keys("fillrandom", "put"), keys("deleterandom", "delete")}) {
    CHECK(shuffled != rising);
    CHECK(in_key_order(shuffled) == rising);
  }
  // 200 draws from 200 give 200 (1 - 1/e) different ones.
  for (const Arguments& drawn :
       {keys("overwrite", "put"), keys("readrandom", "get"), keys("seekrandom", "get_key_range")})
    CHECK(std::set(drawn.begin(), drawn.end()).size() == Approx(126.6).margin(15));
  const Arguments hot = keys("readhot", "get");
  CHECK(std::set(hot.begin(), hot.end()) == std::set(rising.begin(), rising.begin() + 2));
  const Arguments missing = in_key_order(keys("readmissing", "get"));
  CHECK(missing.front() > rising.front());
  CHECK(missing.back() < rising.back());
}

TEST_CASE("kvbench: finds what earlier phases left, with keys of any size on any servers") {
  for (const std::string setting :
       {"key_size=3", "key_size=16", "key_size=4096", "drive.count=7", "--config=server-sata"}) {
    INFO(setting);
    const ClientRun run = kvbench(
        "readseq,fillrandom,readseq,readreverse,seekrandom,readmissing,deleteseq,compact,readseq,"
        "readreverse,fillseq,readrandom",
        {setting, "num=1000", "reads=100", "value_size=100"});
    CHECK(found_by_phase(run) == std::vector{0, 0, 100, 100, 100, 0, 0, 0, 0, 100, 0, 100});
    CHECK(run.phase(5).at("statuses") == Json{{"NOT_FOUND", 100}});
    CHECK_THAT(run.warnings, Contains("finds the store empty") && !Contains("answered"));
  }
  const ClientRun at_the_limit = kvbench("fillseq,readmissing", {"service.limits.key_size=16B"});
  CHECK(at_the_limit.phase(1).at("statuses") == Json{{"NOT_FOUND", 200}});
}

TEST_CASE("kvbench: a phase's figures are those of its rows in the latency file") {
  // Far more than the drive's memory.
  Arguments settings{"prefill=random", "num=40000", "reads=200", "value_size=100KB", "depth=2"};
  const ClientRun run = kvbench("readrandom", settings);
  settings.push_back(fmt::format("slow={}s", run.figure(0, "p50_s")));
  const ClientRun again = kvbench("readrandom", settings);
  double sum = 0;
  double last_end = 0;
  for (const KeyRow& row : run.rows) {
    sum += row.end - row.start;
    last_end = std::max(last_end, row.end);
  }
  CHECK(run.figure(0, "mean_s") == near(sum / 200, 1e-6));
  CHECK(run.figure(0, "bytes_per_s") == near(200 * 100016 / (last_end - run.rows[0].start), 1e-6));
  CHECK(again.figure(0, "slow_share") == Approx(0.5).margin(0.05));
  CHECK(run.figure(0, "storage_share") > 0.7);
  std::int64_t so_far = 0;
  for (const Json& bucket : run.phase(0).at("histogram")) {
    const auto edge = bucket.at("up_to_s").get<double>();
    so_far += bucket.at("count").get<std::int64_t>();
    CHECK_THAT("125", Contains(fmt::format("{:e}", edge).substr(0, 1)));
    CHECK(so_far == std::count_if(run.rows.begin(), run.rows.end(), [edge](const KeyRow& row) {
            return row.end - row.start <= edge;
          }));
  }
  CHECK(so_far == 200);
  CHECK(run.result.at("requests").at("count") == 200);
  CHECK(run.result.at("requests").at("operations").at("get").at("bytes") == 200 * 100000);
  CHECK(run.result.at("disk").at("bytes_read") > 0);
  CHECK(kvbench("fillseq,readseq").figure(1, "storage_share") == 0);
}

TEST_CASE("kvbench: threads share what a drive allows, and a library takes one request a thread") {
  for (const std::string threads : {"threads=1", "threads=6", "threads=50"}) {
    const ClientRun run = kvbench("fillseq,readseq", {threads});
    CHECK(run.depth_of("put") == 20);
    CHECK(run.depth_of("get") == 30);
    CHECK(run.result.at("requests").at("statuses") == Json{{"SUCCESS", 400}});
  }
  CHECK(kvbench("fillseq", {"threads=3", "depth=2"}).depth_of("put") == 6);
  CHECK(kvbench("fillseq", {"--config=server-sata", "threads=3"}).depth_of("put") == 3);
}

TEST_CASE("kvbench: drives share the keys evenly, and work at once") {
  const ClientRun four = kvbench("fillrandom", {"drive.count=4", "num=800"});
  for (const KeyRow& row : four.rows) REQUIRE(std::stoi(row.server) == std::stoi(row.key) % 4);
  CHECK(four.figure(0, "bytes_per_s") ==
        near(4 * kvbench("fillrandom").figure(0, "bytes_per_s"), 0.1));
}

TEST_CASE("kvbench: write modes, in all their spellings") {
  const auto time = [](const char* phase, const std::string& setting) {
    return kvbench(phase, {setting, "num=30"}).figure(0, "time_s");
  };
  const double back = time("fillrandom", "sync=write_back");
  const double through = time("fillrandom", "sync=write_through");
  CHECK(through > 2 * back);
  CHECK(time("fillrandom", "last_flush=false") < back);
  CHECK(time("fillrandom", "sync=Flush") >= through);
  CHECK(time("fillsync", "sync=false") == through);
  for (const char* same : {"sync=WriteBack", "sync=false"}) CHECK(time("fillrandom", same) == back);
  for (const char* same : {"sync=WriteThrough", "sync=true"})
    CHECK(time("fillrandom", same) == through);

  const ClientRun run = kvbench("fillseq", {"threads=4"});
  for (std::size_t row = 0; row + 1 < run.rows.size(); ++row)
    REQUIRE(run.rows[row].end <= run.rows.back().start);
}

TEST_CASE("kvbench: a fill starts from an empty store, unless that was pre-filled") {
  const auto used = [](const ClientRun& run) {
    return run.result.at("metrics").at("store_used_bytes").get<double>();
  };
  const double once = used(kvbench("fillseq"));
  CHECK(used(kvbench("fillrandom,fillseq")) == near(once, 0.1));
  CHECK(used(kvbench("fillseq", {"prefill=random"})) > 1.5 * once);
}

TEST_CASE("kvbench: P2P copies go from drive to drive") {
  for (const std::string phase : {"p2pget", "p2pput"}) {
    const ClientRun run =
        kvbench(phase, {"drive.count=2", "prefill=sequential", "value_size=100KB", "p2p_batch=64"});
    CHECK(run.phase(0).at("found") == 200);
    CHECK(run.phase(0).at("bytes") == 200 * 100016);
    CHECK(run.keys_of(phase == "p2pget" ? "p2p_get" : "p2p_put").size() == 4);
    CHECK(run.result.at("metrics").at("store_user_bytes") == 200 * 100016);
    CHECK(run.result.at("host_link").at("bytes") < 100000);
  }
}

TEST_CASE("kvbench: a drive's second port doubles its rate if active, and else only draws power") {
  const auto with_ports = [](const std::string& active, const std::string& standby) {
    return kvbench(
        "readseq",
        {"prefill=sequential", "value_size=1MB", "network.link.bandwidth=100Mb/s",
         "network.drive_ports.active=" + active, "network.drive_ports.standby=" + standby});
  };
  const ClientRun one = with_ports("1", "0");
  // A full frame has 1,460 bytes of data in 1,538.
  const double rate = 12.5e6 * 1460 / 1538;
  CHECK(one.figure(0, "bytes_per_s") == near(rate, 0.03));
  CHECK(with_ports("2", "0").figure(0, "bytes_per_s") == near(2 * rate, 0.05));

  const ClientRun spare = with_ports("1", "1");
  const double seconds = one.result.at("time_s");
  CHECK(spare.result.at("time_s") == seconds);
  // Two directions of a link, and a port of the switch.
  CHECK(spare.result.at("energy_j").get<double>() - one.result.at("energy_j").get<double>() ==
        near(3 * 0.5 * seconds, 1e-6));
}

TEST_CASE("kvbench: refusals are counted, with one warning for each status") {
  const ClientRun large = kvbench("fillseq,readseq", {"value_size=2MiB", "num=20"});
  CHECK(large.phase(0).at("statuses") == Json{{"INVALID_REQUEST", 20}});
  CHECK(large.phase(0).at("bytes_per_s") == 0);
  CHECK(large.phase(1).at("found") == 0);
  CHECK_THAT(large.warnings, Contains("1048576"));
  CHECK(std::count(large.warnings.begin(), large.warnings.end(), '\n') == 1);

  const ClientRun full = kvbench("fillseq,readseq", {"value_size=1MB", "store.capacity=100MB"});
  const int refused = full.phase(0).at("statuses").at("NO_SPACE");
  CHECK(refused >= 100);
  CHECK(full.phase(1).at("found") == 200 - refused);
  CHECK(full.phase(0).at("bytes") == (200 - refused) * 1000016);
}

TEST_CASE("kvbench: placements with different numbers of servers agree") {
  const Outcome outcome = Scratch().nearside(
      kinetic_command({"--compare", "drive.count=3", "value_size=100", "num=300", "reads=150",
                       "phases=fillseq,deleterandom,overwrite,readrandom,readreverse,seekrandom"}));
  CHECK(outcome.err.empty());
  CHECK_THAT(outcome.out, Contains("All 2 placements computed the same counts"));
}

TEST_CASE("kvbench: a sweep has the figures of each phase, and reading nothing is warned of") {
  Scratch scratch;
  const Outcome outcome = scratch.shell(
      "nearside sweep --vary workload.num=7 --out runs -- kinetic --set "
      "workload.phases=readseq,fillseq,readseq");
  REQUIRE(outcome.status == 0);
  const std::vector<Arguments> rows = rows_of("\n" + scratch.read("runs/results.csv"));
  const auto cell = [&rows](const std::string& column) {
    return rows.at(1).at(std::find(rows[0].begin(), rows[0].end(), column) - rows[0].begin());
  };
  CHECK(cell("answer.phases.readseq.found") == "0");
  CHECK(cell("answer.phases.readseq_2.found") == "7");
  CHECK_THAT(scratch.shell("nearside kinetic --set workload.phases=readhot").err,
             Contains("readhot finds the store empty"));
}

TEST_CASE("kvbench: bad settings are refused with their cause") {
  const std::vector<std::pair<Arguments, std::string>> cases{
      {{"phases=fillseq,readrandon"}, "did you mean 'readrandom'"},
      {{"phases=[]"}, "at least one phase"},
      {{"key_size=2", "num=101"}, "only 100 keys of 2 digits"},
      {{"sync=never"}, "expected write_back, write_through or flush"},
      {{"threads=101"}, "a server takes 100"},
      {{"phases=p2pget"}, "drive.count of at least 2"},
      {{"prefill=random", "store.capacity=100MB"}, "do not fit"},
      {{"prefill=random", "value_size=2MB"}, "values of up to 1048576"},
      {{"prefill=random", "value_size=1", "num=1e9"}, "at most 100000000 keys"},
      {{"--input", "workloada"}, "--workload ycsb"},
  };
  for (const auto& [settings, cause] : cases)
    CHECK_THAT(Scratch().refusal(kinetic_command(settings)), Contains(cause));
}

}  // namespace nearside::test
