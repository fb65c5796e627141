#include <algorithm>
#include <cstdint>
#include <map>
#include <utility>

#include "tests/support/support.hpp"

namespace nearside::test {
namespace {

/// A table with these lines, of which those that have no dot in their key are the tenant's own.
std::string tenant(const std::string& name, const Arguments& lines) {
  std::string table = "[tenants." + name + "]\n";
  for (const std::string& line : lines)
    table += (line.find('.') < line.find('=') ? "set." : "") + line + "\n";
  return table;
}

const Arguments random_reads{"workload='io'", "workload.rw='randread'", "workload.bs='4k'"};
const Arguments paced_reader =
    random_reads + Arguments{"background=true", "workload.iodepth=64", "workload.rate_iops=5000",
                             "workload.rate_process='poisson'"};
const std::string filter_script = (source_folder() / "configs/scripts/filter.spu").string();

Outcome run_tenants(Scratch& scratch, const std::string& system, const std::string& tables,
                    const Arguments& more) {
  scratch.write("tenants.toml", fmt::format("extends = {}\n{}", system, tables));
  return scratch.nearside(Arguments{"run", "--config", "tenants.toml"} + more);
}

Json tenants_on(Scratch& scratch, const std::string& system, const std::string& tables,
                const Arguments& more = {}) {
  const Outcome outcome = run_tenants(scratch, system, tables, more + Arguments{"--json", "-"});
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  return Json::parse(outcome.out);
}

double of_requests(const Json& result, const char* name, const char* field) {
  return result.at("tenants").at(name).at("requests").at(field).get<double>();
}

double of_tenant(const Json& result, const char* name, const char* field) {
  return result.at("tenants").at(name).at(field).get<double>();
}

}  // namespace

TEST_CASE("tenants: one alone gives exactly the result of the plain run") {
  Scratch scratch;
  scratch.write("trace.txt", "0 0 0 8 1\n0.1 0 64 16 0\n0.15 0 4096 8 1\n");
  const std::vector<std::pair<Arguments, Arguments>> cases{
      {{"workload='kmeans'", "on='coproc'", "workload.k=3"},
       {"--workload", "kmeans", "--on", "coproc", "--set", "workload.k=3"}},
      {{"workload='io'", "workload.rw='randrw'", "workload.rate_iops=90000"},
       {"--workload", "io", "--set", "workload.rw=randrw", "--set", "workload.rate_iops=90000"}},
      {{"script='" + filter_script + "'", "script.size='8MiB'"},
       {"--script", filter_script, "--set", "script.size=8MiB"}},
      {{"trace='trace.txt'", "format='disksim'"}, {"--trace", "trace.txt", "--format", "disksim"}}};
  for (const auto& [lines, options] : cases) {
    CAPTURE(lines);
    Json named = tenants_on(scratch, "'spu'", tenant("solo", lines));
    Json plain = tenants_on(scratch, "'spu'", "", options);
    CHECK(named.at("tenants").at("solo") == plain.at("tenants").at("main"));
    for (const char* field : {"tenants", "config", "sources", "notes"}) {
      named.erase(field);
      plain.erase(field);
    }
    CHECK(Json::diff(named, plain) == Json::array());
  }
}

TEST_CASE("tenants: on separate drives they do not affect each other") {
  Scratch scratch;
  const std::string system = R"(['server', 'ethernet-100g']
[drives.fast]
like = 'pcie4-tlc'
[drives.smart]
like = 'spu'
[drives.shelf]
like = 'nearline'
count = 2
attach = 'network')";
  const std::map<std::string, Arguments> lines{
      {"reader", random_reads + Arguments{"data='fast'", "workload.number_ios=3000"}},
      {"kernel", {"workload='kmeans'", "data='smart'", "on='coproc'"}},
      {"archive", random_reads + Arguments{"data='shelf'", "workload.number_ios=30"}}};
  std::string all;
  for (const auto& [name, own] : lines) all += tenant(name, own);
  const Json together = tenants_on(scratch, system, all);
  for (const auto& [name, own] : lines) {
    CAPTURE(name);
    const Json alone = tenants_on(scratch, system, tenant(name, own));
    const Json& its = together.at("tenants").at(name);
    CHECK(seconds_of(its) == near(of_tenant(alone, name.c_str(), "time_s"), 1e-3));
    CHECK(its.at("requests").at("count") == alone.at("requests").at("count"));
    CHECK(its.value("answer", Json()) == alone.value("answer", Json()));
  }
  CHECK(together.at("tenants").at("reader").at("flash").at("pages_read") == 3000);
}

TEST_CASE("tenants: each has a range of its own, unless it shares one") {
  Scratch scratch;
  const auto reader = [](const char* name, int kibibytes, const Arguments& more) {
    return tenant(name,
                  Arguments{"workload='io'", "workload.rw='randread'", "workload.number_ios=300",
                            fmt::format("workload.bs='{}k'", kibibytes)} +
                      more);
  };
  const Json result = tenants_on(scratch, "'970pro'",
                                 reader("a", 4, {}) + reader("b", 8, {"size='1GiB'"}) +
                                     reader("c", 16, {}) + reader("d", 32, {"shares='b'"}),
                                 {"--latency", "requests.csv", "--set", "drive.count=3"});
  std::map<std::string, std::pair<std::uint64_t, std::uint64_t>> spans;  // By size of request.
  for (const Arguments& row : rows_of(scratch.read("requests.csv"))) {
    const std::uint64_t address = std::stoull(row.at(2));
    auto& [least, most] = spans.try_emplace(row.at(3), address, address).first->second;
    least = std::min(least, address);
    most = std::max(most, address);
  }
  CHECK(spans.at("4096").second < spans.at("8192").first);
  CHECK(spans.at("8192").second < spans.at("16384").first);
  const Json& tenants = result.at("tenants");
  CHECK(tenants.at("d").at("range") == tenants.at("b").at("range"));
  CHECK(spans.at("32768").first >= tenants.at("b").at("range").at("first_address"));
  CHECK(spans.at("32768").second < tenants.at("c").at("range").at("first_address"));
  CHECK(tenants.at("b").at("range").at("bytes").get<double>() == near(1 << 30, 0.01));
  CHECK(tenants.at("a").at("range").at("bytes") == tenants.at("c").at("range").at("bytes"));
}

TEST_CASE("tenants: one in the background repeats from its start until the others have ended") {
  Scratch scratch;
  scratch.write("wait.spu", "wait 100ms\nhost_dram_add loops 1 instructions 64B\n");
  scratch.write("tick.spu", "disk_read loops 1 instructions 4KiB random\nwait 7ms\n");
  const Json result = tenants_on(
      scratch, "'970pro'",
      tenant("tick", {"script='tick.spu'", "background=true", "start='20ms'"}) +
          tenant("never", paced_reader + Arguments{"start='1s'"}) +
          tenant("slow",
                 random_reads + Arguments{"background=true", "rate='1kB/s'", "workload.iodepth=8"}),
      {"--script", "wait.spu"});
  CHECK(seconds_of(result) == near(0.1, 1e-3));
  CHECK(of_tenant(result, "tick", "start_s") == 0.02);
  CHECK(of_tenant(result, "tick", "time_s") == near(0.08, 1e-3));
  CHECK(of_tenant(result, "tick", "passes") == 11);
  CHECK(of_requests(result, "tick", "count") == 12);
  CHECK(of_requests(result, "never", "count") == 0);
  CHECK(of_requests(result, "slow", "count") == 1);
}

TEST_CASE("tenants: any workload can be stopped in the background, and keeps its last answer") {
  Scratch scratch;
  scratch.write("wait.spu", "wait 3s\nhost_dram_add loops 1 instructions 64B\n");
  const Json result = tenants_on(
      scratch, "'oed'",
      tenant("keys", {"workload='kvbench'", "background=true", "workload.num=20"}) +
          tenant("files", {"workload='ior'", "background=true"}) +
          tenant("points", {"workload='kmeans'", "background=true", "workload.points=2000"}),
      {"--script", "wait.spu", "--set", "drive.count=2"});
  for (const char* name : {"keys", "files", "points"}) {
    CHECK(of_tenant(result, name, "time_s") == near(3, 1e-3));
    CHECK(of_requests(result, name, "count") > 0);
  }
  CHECK(of_tenant(result, "points", "passes") > 1);
  CHECK(result.at("tenants").at("points").at("answer").at("inertia") ==
        scratch.workload("kmeans", {"workload.points=2000"}).at("answer").at("inertia"));
}

TEST_CASE("tenants: one in the background cannot keep a disk's arm for ever") {
  Scratch scratch;
  const Json result = tenants_on(
      scratch, "'host-disk'",
      tenant("far", random_reads + Arguments{"workload.number_ios=3"}) +
          tenant("near", random_reads + Arguments{"background=true", "workload.size='64m'",
                                                  "workload.iodepth=16"}));
  // Its half second begins once those before it have gone.
  CHECK(of_requests(result, "far", "max_s") > 0.5);
  CHECK(of_requests(result, "far", "max_s") < 1);
}

TEST_CASE("tenants: latency counts from the intended arrival") {
  Scratch scratch;
  const Json result = tenants_on(
      scratch, "'spu'",
      tenant("late",
             random_reads + Arguments{"workload.rate_iops=100000", "workload.number_ios=1000"}));
  // Each takes the same time, and the last was due after 999 gaps of 10 us.
  const double service = result.at("requests").at("max_s");
  CHECK(result.at("requests").at("mean_s").get<double>() == near(service, 1e-6));
  CHECK(of_requests(result, "late", "max_s") == near((1000 * service) - (999 * 10e-6), 1e-6));
}

TEST_CASE("tenants: a load in the background keeps its pace, however short its job or trace") {
  Scratch scratch;
  scratch.write("wait.spu", "wait 1s\nhost_dram_add loops 1 instructions 64B\n");
  scratch.write("two.txt", "0 0 0 8 1\n5 0 64 8 1\n");
  const Arguments paced = random_reads + Arguments{"background=true", "workload.number_ios=1",
                                                   "workload.rate_iops=100"};
  const Json result =
      tenants_on(scratch, "'970pro'",
                 tenant("job", paced) + tenant("held", paced + Arguments{"rate_iops=50"}) +
                     tenant("cached", paced + Arguments{"rate_iops=50", "workload.direct=false"}) +
                     tenant("trace", {"trace='two.txt'", "format='disksim'", "background=true"}),
                 {"--script", "wait.spu"});
  CHECK(of_requests(result, "job", "iops") == near(100, 0.02));
  CHECK(of_requests(result, "trace", "iops") == near(200, 0.02));
  // Served at half their rate, the last were due half a second before.
  for (const char* name : {"held", "cached"})
    CHECK(of_requests(result, name, "max_s") == near(0.5, 0.05));
  CHECK_THAT(result.at("warnings").dump(), Contains("'held' does not keep up"));
}

TEST_CASE("tenants: a quiet time before the first starts hides nothing of its effect") {
  Scratch scratch;
  const Arguments scan{"--script", filter_script, "--set", "script.size=128MiB"};
  const std::string web = tenant("web", paced_reader);
  const Json late = tenants_on(scratch, "'newport'", web + tenant("main", {"start='5s'"}), scan);
  const double p99 = of_requests(tenants_on(scratch, "'newport'", web, scan), "web", "p99_s");
  CHECK(late.at("tenants").at("web").at("beside_first").at("p99_s").get<double>() ==
        near(p99, 0.3));
  CHECK(of_requests(late, "web", "p99_s") < p99 / 4);
}

TEST_CASE("tenants: two classes wait as Cobham has it at a die that reads ahead, too") {
  Scratch scratch;
  const Arguments reader =
      random_reads + Arguments{"workload.iodepth=1000", "workload.rate_iops=3500",
                               "workload.rate_process='poisson'", "workload.number_ios=60000"};
  const Arguments one_die{
      "host.io.engine=none",  "ssd.channels=1",      "ssd.dies=1",
      "ssd.planes=1",         "ssd.read_time=100us", "ssd.partial_read_time=100us",
      "ssd.read_variation=0", "ssd.read_retries=0",  "ssd.bus_bandwidth=1TB/s",
      "ssd.parity_stripe=0",  "ssd.queues.jitter=0", "ssd.queues.arbitration=priority"};
  const Json result =
      tenants_on(scratch, "'newport'",
                 tenant("high", reader + Arguments{"priority='high'"}) + tenant("normal", reader),
                 with_settings({}, one_die));
  const auto wait_of = [&result](const char* name) {
    const Json& requests = result.at("tenants").at(name).at("requests");
    return requests.at("mean_s").get<double>() - requests.at("percentiles_s").at(0).get<double>();
  };
  const double residual = 0.7 * 100e-6 / 2;
  CHECK(wait_of("high") == near(residual / (1 - 0.35), 0.05));
  CHECK(wait_of("normal") == near(residual / (1 - 0.35) / (1 - 0.7), 0.05));
}

TEST_CASE("tenants: like loads draw their own requests") {
  Scratch scratch;
  const Arguments lines = random_reads + Arguments{"workload.number_ios=50"};
  tenants_on(scratch, "'970pro'", tenant("a", lines) + tenant("b", lines + Arguments{"shares='a'"}),
             {"--latency", "requests.csv"});
  std::map<std::string, int> addresses;
  for (const Arguments& row : rows_of(scratch.read("requests.csv"))) ++addresses[row.at(2)];
  CHECK(addresses.size() == 100);
}

TEST_CASE("tenants: a rate limit holds a kernel's own reads too") {
  Scratch scratch;
  for (const char* place : {"host", "controller", "coproc"}) {
    const Json result =
        tenants_on(scratch, "'spu'", tenant("main", {"rate='10MiB/s'"}),
                   {"--script", filter_script, "--set", "script.size=16MiB", "--on", place});
    CHECK(seconds_of(result) == near(1.6, 0.01));
    CHECK(result.at("rests_on").at(0).at("key") == "tenants.main.rate");
  }
  const Json result =
      tenants_on(scratch, "'970pro'",
                 tenant("a", random_reads + Arguments{"rate_iops=2000", "workload.iodepth=32",
                                                      "workload.number_ios=1000"}));
  CHECK(of_requests(result, "a", "iops") == near(2000, 0.01));
}

TEST_CASE("tenants: active energy goes by what was done for each") {
  Scratch scratch;
  const auto reader = [](const char* name, int count) {
    return tenant(name, random_reads + Arguments{fmt::format("workload.number_ios={}", count),
                                                 "workload.iodepth=16"});
  };
  const Json both = tenants_on(scratch, "'970pro'", reader("few", 1000) + reader("many", 3000));
  CHECK(of_tenant(both, "few", "energy_share") == near(0.25, 0.02));
  double active = 0;
  for (const Json& component : both.at("components"))
    active += component.at("active_j").get<double>();
  CHECK(of_tenant(both, "few", "active_j") + of_tenant(both, "many", "active_j") == near(active));

  // Nothing here is merely on, so each has what it would draw alone.
  const std::string kernel = tenant("kernel", {"workload='kmeans'", "on='coproc'"});
  const Json mixed = tenants_on(scratch, "'spu'", kernel + reader("few", 1000));
  CHECK(
      of_tenant(mixed, "few", "active_j") ==
      near(of_tenant(tenants_on(scratch, "'spu'", reader("few", 1000)), "few", "active_j"), 0.02));
}

TEST_CASE("tenants: channels or dies that are set aside hold one tenant's data, and no other's") {
  Scratch scratch;
  const std::string writer =
      tenant("writer", {"workload='io'", "workload.rw='randwrite'", "workload.bs='64k'",
                        "workload.iodepth=4", "workload.number_ios=1500"});
  const auto bytes_of_channel = [](const Json& result, int channel) {
    return figure(result, fmt::format("ssd.channel{}.link", channel), "bytes");
  };
  const Arguments reader = random_reads + Arguments{"workload.number_ios=1000"};
  const Json alone =
      tenants_on(scratch, "'970pro'", tenant("web", reader + Arguments{"channels=2"}));
  for (int channel = 0; channel < 8; ++channel)
    CHECK((bytes_of_channel(alone, channel) > 0) == (channel >= 6));
  const double quiet = of_requests(alone, "web", "p99_s");
  const auto p99_beside_writer = [&](const Arguments& more) {
    return of_requests(tenants_on(scratch, "'970pro'", writer + tenant("web", reader + more)),
                       "web", "p99_s");
  };
  CHECK(p99_beside_writer({"channels=2"}) < 1.5 * quiet);
  CHECK(p99_beside_writer({"dies=8"}) < 2 * quiet);
  CHECK(p99_beside_writer({}) > 2 * quiet);
}

TEST_CASE("tenants: a kernel on some of the channels is as on a drive of that many") {
  Scratch scratch;
  const Arguments kmeans{"--workload", "kmeans", "--on", "coproc", "--set", "drive.count=2"};
  const Json part = tenants_on(scratch, "'spu'", tenant("main", {"channels=1"}), kmeans);
  const Json narrow =
      tenants_on(scratch, "'spu'", "", kmeans + Arguments{"--set", "ssd.channels=1"});
  CHECK(part.at("answer") == narrow.at("answer"));
  CHECK(seconds_of(part) == near(seconds_of(narrow), 1e-3));
}

TEST_CASE("tenants: a comparison moves the first, and has each other's figures alone") {
  Scratch scratch;
  const Arguments scan{"--script", filter_script, "--set", "script.size=64MiB"};
  const std::string web = tenant("web", paced_reader);
  const Json comparison = tenants_on(scratch, "'newport'", web, scan + Arguments{"--compare"});
  const double quiet = comparison.at("alone").at("web").at("requests").at("p99_s");
  const Json by_itself =
      tenants_on(scratch, "'newport'",
                 tenant("web", Arguments(paced_reader.begin(), paced_reader.begin() + 3) +
                                   Arguments{"workload.number_ios=500"}));
  CHECK(quiet == near(of_requests(by_itself, "web", "p99_s"), 0.2));
  for (const Json& run : comparison.at("runs")) {
    const std::string place = run.at("placement");
    CHECK(run.at("tenants") ==
          tenants_on(scratch, "'newport'", web, scan + Arguments{"--on", place}).at("tenants"));
    CHECK(run.at("tenants").at("web").at("placement") == "host");
    CHECK(run.at("requests") == run.at("tenants").at("main").at("requests"));
    CHECK(of_requests(run, "web", "p99_s") > quiet);
  }
  const std::string table =
      run_tenants(scratch, "'newport'", web, scan + Arguments{"--compare"}).out;
  CHECK_THAT(table, Contains("p99 of web") && Contains("(alone)"));
}

TEST_CASE("tenants: each --trace and each workload of A+B is one") {
  Scratch scratch;
  scratch.write("one.txt", "0 0 0 8 1\n1 0 64 8 1\n");
  scratch.write("two.txt", "0 0 0 8 0\n1 0 64 8 0\n2 0 128 8 0\n");
  const Json traces = tenants_on(
      scratch, "'970pro'", "", {"--trace", "one.txt", "--trace", "two.txt", "--format", "disksim"});
  CHECK(of_requests(traces, "trace1", "count") == 2);
  CHECK(of_requests(traces, "trace2", "count") == 3);
  const Json three =
      tenants_on(scratch, "'spu'", "",
                 {"--workload", "io+kmeans+io", "--set", "workload.number_ios=10", "--set",
                  "workload.k=3", "--set", "tenants.io-2.set.workload.number_ios=20"});
  CHECK(of_requests(three, "io", "count") == 10);
  CHECK(of_requests(three, "io-2", "count") == 20);
  CHECK(three.at("tenants").at("kmeans").at("answer") ==
        scratch.workload("kmeans", {"workload.k=3"}).at("answer"));
}

TEST_CASE("tenants: the parallel branches of a script are reported apart") {
  Scratch scratch;
  const std::string script = R"(parallel
  phase reader
    disk_read loops 100 instructions 4KiB random
  end
  disk_read loops 40 instructions 1MiB depth 4
end
)";
  const Json result = scratch.script(script);
  const Json& reader = result.at("phases").at(0).at("requests");
  CHECK(reader.at("bytes") == 100 * 4096);
  CHECK(result.at("branches").size() == 1);
  CHECK(result.at("branches").at(0).at("name") == "branch 2");
  CHECK(result.at("branches").at(0).at("bytes") == 40 << 20);
  const std::string table =
      scratch.nearside({"spu", "--script", scratch.write("two.spu", script)}).out;
  CHECK_THAT(table, Contains("branch 2") && !Contains("latency mean"));
}

TEST_CASE("tenants: what cannot run is refused with the cause") {
  Scratch scratch;
  const Arguments io{"workload='io'"};
  const auto with = [&io](const char* name, const Arguments& more) {
    return tenant(name, io + more);
  };
  const Arguments big_graph{"workload='bfs'", "on='host'", "memory='1KiB'"};
  const std::vector<std::pair<std::string, std::string>> cases{
      {with("a", {"background=true"}), "every tenant is in the background"},
      {with("a", {"size='400GB'"}) + with("b", {"size='400GB'"}), "'b' asks for"},
      {with("a", {"workload.size='400GB'"}) + with("b", {}), "tenants.a.size"},
      {with("a", {"memory='1PB'"}), "the host's DRAM holds"},
      {tenant("a", big_graph) + with("b", {}), "tenants.a.memory"},
      {with("a", {"channels=9"}), "a drive has 8"},
      {with("a", {"channels=8"}) + with("b", {}), "none is left for 'b'"},
      {with("a", {"shares='a'"}), "is no other tenant"},
      {with("a", {"script='x.spu'"}), "cannot have both 'workload' and 'script'"},
      {with("a", {"ssd.channels=2"}), "is no key of a program"},
      {with("a", {}) + with("b", {"workload.iodept=2"}), "did you mean 'workload.iodepth'"},
      {with("a", {"priorty='high'"}), "tenants.a.priority"},
      {with("a", {"data='nowhere'"}), "no drives of that name"},
      {with("a", {}) + tenant("b", {"priority='low'"}), "'b' has nothing to run"},
      {with("'a b'", {}), "is no name for a tenant"},
      {"[tenants]\nworkload='io'\n", "a table with its name"}};
  for (const auto& [tables, cause] : cases) {
    const Outcome outcome = run_tenants(scratch, "'970pro'", tables, {});
    CAPTURE(tables);
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, Contains(cause));
  }
}

}  // namespace nearside::test
