// --fast-forward against the full simulation. NEARSIDE_FORWARD_CASES=N draws more random cases.

#include <cmath>
#include <cstdlib>

#include "platform/text/numbers.hpp"
#include "tests/random/balances.hpp"
#include "tests/random/random_system.hpp"

namespace nearside::test {
namespace {

struct BothWays {
  Json full;
  Json fast;

  [[nodiscard]] double share_skipped() const {
    return fast.at("fast_forward").at("skipped_s").get<double>() / seconds_of(fast);
  }
};

/// Checks all that is promised of any run.
BothWays run_both_ways(Scratch& scratch, const std::string& words) {
  const auto run = [&](const char* more) {
    const Outcome outcome = scratch.shell("nearside run " + words + " --json -" + more);
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
    return Json::parse(outcome.out);
  };
  INFO(words);
  BothWays both{run(""), run(" --fast-forward")};
  check_energy(both.fast);
  check_times(both.fast);
  CHECK(seconds_of(both.fast) == near(seconds_of(both.full), 0.01));
  CHECK(joules_of(both.fast) == near(joules_of(both.full), 0.01));
  CHECK(both.fast.at("fast_forward").at("estimated_error") <= 0.005);
  // A disk seeks across each skip.
  if (both.full.contains("flash"))
    CHECK(both.fast.at("peak_w") <= both.full.at("peak_w").get<double>() * 1.05);
  for (const char* count : {"/requests/count", "/requests/bytes", "/host_link/bytes",
                            "/flash/pages_read", "/flash/pages_programmed"}) {
    INFO(count);
    CHECK(static_cast<double>(count_at(both.fast, count)) ==
          near(static_cast<double>(count_at(both.full, count)), 0.03));
  }
  if (both.share_skipped() == 0) {
    Json plain = both.fast;
    plain.erase("fast_forward");
    CHECK(plain == both.full);
  }
  return both;
}

/// Of about so many pages or requests.
std::string draw_long_statement(Dice& dice, const RandomSystem& system, Count steps) {
  const Count pages = std::min(steps, system.least_capacity / system.page_size / 2);
  // One draw a statement, since compilers evaluate arguments in different orders.
  const std::string loops = dice.word({"0.1", "1", "7"});
  const std::string work =
      fmt::format("kernel_{} loops {}", dice.word({"add", "mult", "perform"}), loops);
  const std::string depth = dice.word({"1", "4", "32"});
  const std::string order = dice.word({"", "random"});
  const std::string requests = fmt::format("instructions {} {} depth {}\n",
                                           dice.word({"512B", "4KiB", "32KiB"}), order, depth);
  switch (dice.between(0, 4)) {
    case 0:
      return fmt::format("disk_{} loops {} {}", dice.word({"read", "read", "write"}), steps / 2,
                         requests);
    case 1:
      return fmt::format(
          "ssd_nand_loops start {} 0 -1\ndisk_read loops 3 {}host_dram_add loops 9 instructions "
          "4KiB\n"
          "ssd_loops_end\n",
          steps / 6, requests);
    case 2:
      return fmt::format("{} instructions {}B\n", work, pages * system.page_size);
    default:
      const std::string passed = dice.word({"100%", "30%", "1%"});
      return fmt::format("pipeline {}B from flash to {}\n{} passes {}\nend\n",
                         pages * system.page_size, dice.word({"host", "host", "flash"}), work,
                         passed);
  }
}

std::string draw_long_script(Dice& dice, const RandomSystem& system) {
  std::string text;
  for (Count left = dice.between(1, 2); left > 0; --left) {
    const bool is_parallel = dice.one_in(3);
    text += fmt::format("phase step{}\n{}\n", left, is_parallel ? "parallel" : "sequence");
    for (int branch = 0; branch < (is_parallel ? 2 : 1); ++branch)
      text += draw_long_statement(dice, system, dice.between(150'000, 450'000));
    text += "end\nend\n";
  }
  return text + "kernel_add loops 1 instructions 4\n";
}

const std::string small_drive =
    "--config nvme-ssd --workload io --set ssd.channels=2 --set ssd.dies=2 --set ssd.pages=32 "
    "--set ssd.write_buffer=1MiB --set workload.iodepth=8 ";

}  // namespace

TEST_CASE("fast-forward: random systems and scripts are within 1% of the full simulation") {
  const char* const asked = std::getenv("NEARSIDE_FORWARD_CASES");
  const Count cases = asked == nullptr ? 12 : parse_count(asked).value_or(0);
  Scratch scratch;
  Count skipping = 0;
  double worst = 0;
  for (Count number = 1; number <= cases; ++number) {
    Dice dice(number);
    const RandomSystem system = draw_system(dice, true);
    const std::string script = draw_long_script(dice, system);
    INFO("case " << number << "\n" << system.toml << script);
    scratch.write("case.toml", system.toml);
    scratch.write("case.spu", script);
    const BothWays both = run_both_ways(
        scratch, "--config case.toml --script case.spu --on " + dice.among(system.places).name);
    skipping += both.share_skipped() > 0.2 ? 1 : 0;
    worst = std::max({worst, std::abs((seconds_of(both.fast) / seconds_of(both.full)) - 1),
                      std::abs((joules_of(both.fast) / joules_of(both.full)) - 1)});
  }
  CHECK(skipping * 5 >= cases);
  if (asked != nullptr) WARN(skipping << " skipped over a fifth; the worst error is " << worst);
}

TEST_CASE("fast-forward: a scan of 100 TiB takes 12,800 times as long as one of 8 GiB") {
  Scratch scratch;
  scratch.write("scan.spu", "param size = 1GiB\nkernel_add loops 1 instructions size\n");
  const std::string scan =
      "nearside run --config csd-array --set ssd.blocks=2048 --script scan.spu --json - ";
  const Json part = Json::parse(scratch.shell(scan + "--set script.size=8GiB").out);
  const Json whole =
      Json::parse(scratch.shell(scan + "--set script.size=100TiB --fast-forward").out);
  CHECK(seconds_of(whole) == near(12800 * seconds_of(part), 0.01));
  CHECK(joules_of(whole) == near(12800 * joules_of(part), 0.01));
  CHECK(whole.at("requests").at("bytes").get<double>() == near(100 * 0x1p40, 1e-3));
  CHECK(whole.at("limit").at("name") == part.at("limit").at("name"));
}

TEST_CASE("fast-forward: loads keep their ramps, rates, times and percentiles") {
  Scratch scratch;
  for (const char* load :
       {"rw=randread --set workload.runtime=50 --set workload.time_based=1 "
        "--set workload.ramp_time=2 --set workload.rate_iops=9000 --set workload.numjobs=2",
        "rw=read --set workload.bs=16k --set workload.size=12g"}) {
    const BothWays both = run_both_ways(scratch, small_drive + "--set workload." + load);
    CHECK(both.share_skipped() > 0.4);
    for (const char* field : {"mean_s", "p50_s", "iops"}) {
      CHECK(both.fast.at("requests").at(field).get<double>() ==
            near(both.full.at("requests").at(field), 0.02));
    }
  }
}

TEST_CASE("fast-forward: a cache that fills, collection and a queue that grows are simulated") {
  Scratch scratch;
  const std::string writes = small_drive + "--set workload.rw=write --set workload.bs=16k ";
  CHECK(run_both_ways(scratch, writes + "--set workload.size=3g --set ssd.fill=0").share_skipped() >
        0.5);
  const BothWays cached = run_both_ways(
      scratch, writes + "--set workload.size=3g --set ssd.fill=0 --set ssd.slc_cache=1GiB");
  CHECK(cached.fast.at("flash").at("pages_cached") == cached.full.at("flash").at("pages_cached"));
  const BothWays collected = run_both_ways(
      scratch, small_drive + "--set workload.rw=randwrite --set workload.number_ios=150000");
  CHECK(collected.full.at("flash").at("pages_moved") > 0);
  CHECK(collected.share_skipped() == 0);
  CHECK(run_both_ways(scratch, small_drive +
                                   "--set workload.rw=randread --set workload.rate_iops=900000 "
                                   "--set workload.number_ios=150000")
            .share_skipped() == 0);
}

TEST_CASE("fast-forward: it starts again if later writes need the flash that skipped ones took") {
  Scratch scratch;
  scratch.write(
      "twice.spu",
      "ssd_nand_write loops 1 instructions 3GiB\nssd_nand_write loops 1 instructions 3GiB\n");
  const BothWays both = run_both_ways(
      scratch,
      "--config nvme-ssd --script twice.spu --set ssd.channels=2 --set ssd.dies=2 "
      "--set ssd.pages=32 --set ssd.write_buffer=1MiB --set ssd.fill=0 --set ssd.slc_cache=4GiB");
  CHECK(both.fast.at("flash").at("pages_cached") == both.full.at("flash").at("pages_cached"));
}

TEST_CASE("fast-forward: it follows a disk's zones, and size-only workloads keep their counts") {
  Scratch scratch;
  CHECK(run_both_ways(scratch,
                      "--config cheetah-9lp --workload io --set workload.rw=read "
                      "--set workload.bs=8k --set workload.size=100%")
            .share_skipped() > 0.1);
  for (const char* workload : {"kmeans --set workload.points=3e8 --set workload.iterations=0",
                               "knn --set workload.points=2e8"}) {
    const BothWays both = run_both_ways(
        scratch,
        std::string("--config spu --on host --set workload.mode=size-only --workload ") + workload);
    CHECK(both.share_skipped() > 0.5);
    for (const auto& metric : both.full.at("metrics").items())
      CHECK(both.fast.at("metrics").at(metric.key()).get<double>() == near(metric.value(), 0.01));
  }
}

TEST_CASE(
    "fast-forward: it keeps timers, holes, a disk's queue, an array's shares and slow drifts") {
  Scratch scratch;
  scratch.write(
      "idle.spu",
      "ssd_nand_loops start 200000 1 -1\nhost_dram_add loops 1 instructions 4MiB\nwait 1ms\n"
      "ssd_loops_end\ndisk_read loops 1 instructions 4KiB\n");
  const BothWays idle = run_both_ways(
      scratch, "--config generic-disk --set disk.spin_down_after=10s --script idle.spu");
  CHECK(idle.fast.at("disk").at("spin_ups") == 1);
  scratch.write("holes.spu",
                "disk_write loops 9000 instructions 4KiB at 300MiB depth 8\ndisk_flush\n"
                "disk_read loops 300000 instructions 4KiB at 0\n");
  run_both_ways(scratch, "--config 970pro --set ssd.fill=0 --script holes.spu");
  const BothWays queued =
      run_both_ways(scratch,
                    "--config nearline --workload io --set workload.rw=read --set workload.bs=1m "
                    "--set workload.iodepth=4 --set workload.size=200g");
  CHECK(queued.share_skipped() > 0.5);
  CHECK(queued.fast.at("requests").at("mean_s").get<double>() ==
        near(queued.full.at("requests").at("mean_s"), 0.01));
  scratch.write("chunks.spu", "disk_read loops 300000 instructions 4KiB\n");
  const BothWays shared = run_both_ways(
      scratch,
      "--config 970pro --set drive.count=8 --set drive.chunk_size=32MiB --script chunks.spu");
  CHECK(shared.fast.at("utilization").get<double>() == near(shared.full.at("utilization"), 0.1));
  scratch.write("drift.spu", "kernel_add loops 1 instructions 2GiB\n");
  run_both_ways(scratch, "--config spu-ethernet --script drift.spu --on host --set drive.count=2");
}

TEST_CASE("fast-forward: sweeps pass it on, and traces are refused") {
  Scratch scratch;
  const std::string scan = "--script " + (source_folder() / "configs/scripts/read.spu").string();
  CHECK_THAT(
      scratch
          .shell("nearside sweep --vary script.size=4GiB,8GiB --out runs -- spu --fast-forward " +
                 scan + " >/dev/null && grep -rl skipped_s runs/points runs/*.csv | wc -l")
          .out,
      Catch::Contains("3"));
  CHECK_THAT(scratch.refusal({"spu", "--fast-forward", "--vcd", "run.vcd"}),
             Catch::Contains("cannot be used together"));
}

}  // namespace nearside::test
