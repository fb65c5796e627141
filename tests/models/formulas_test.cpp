// The built program against arithmetic on the figures of the spu preset.

#include "tests/support/support.hpp"

namespace nearside::test {
namespace {

constexpr double page = 4096;
constexpr double data_size = 128 * 1024 * 1024;
constexpr double words = data_size / 4;
constexpr double bus = 400e6;
constexpr double pcie = 3e9;
constexpr double dram = 68e9;
constexpr double sense = 35e-6;
constexpr double program = 350e-6;
constexpr double host_rate = 4 * 2e9;  // Operations a second.
constexpr const char* read_all = "ssd_nand_read loops 1 instructions 128MiB";

/// Each of a few stages is rounded to a picosecond.
Approx exactly(double seconds) {
  return Approx(seconds).epsilon(0).margin(3e-12);
}

void check_bound(const Json& result, double seconds, const std::string& bottleneck) {
  CHECK(seconds_of(result) >= seconds * (1 - 1e-6));
  CHECK(seconds_of(result) <= seconds * 1.03);
  CHECK(result.at("bottleneck") == bottleneck);
}

}  // namespace

TEST_CASE("one page: its latency is the sum of its stages") {
  Scratch scratch;
  // It is written to and read from the controller's DRAM, and enters or leaves the host's.
  const double beyond_flash = (3 * page / dram) + (page / pcie);
  const Json read = scratch.script("ssd_nand_read loops 1 instructions 4096");
  CHECK(seconds_of(read) == exactly(sense + (page / bus) + beyond_flash));
  CHECK(read.at("requests").at("max_s") == read.at("time_s"));
  CHECK(seconds_of(scratch.script("ssd_nand_read loops 1 instructions 1")) == seconds_of(read));
  CHECK(seconds_of(scratch.script("ssd_nand_read loops 7 instructions 4096")) ==
        near(7 * seconds_of(read)));
  CHECK(seconds_of(scratch.script("ssd_nand_write loops 1 instructions 4096")) ==
        exactly(beyond_flash + (page / bus) + program));
  CHECK(seconds_of(scratch.script("coproc_cmd_mult loops 3 instructions 4096")) ==
        exactly(sense + (page / bus) + (3 * 1024 / 400e6)));
  CHECK(seconds_of(scratch.script("ssd_nand_perform loops 2 instructions 4096")) ==
        exactly(2 * sense));
}

TEST_CASE("dies: sense side by side, transfer one at a time, and share an operation among planes") {
  const Json result =
      Scratch().script("coproc_cmd_add loops 0 instructions 32KiB", {"ssd.channels=1"});
  CHECK(seconds_of(result) == exactly(sense + (8 * page / bus)));
}

TEST_CASE("streaming: bound by the dies") {
  // A die is occupied while it senses two planes and while it sends them.
  check_bound(Scratch().script(read_all, {"ssd.read_time=1ms"}),
              data_size / (128 * 2 * page) * (1e-3 + (2 * page / bus)),
              "ssd.channel0.package0.die0");
}

TEST_CASE("streaming: bound by programming") {
  check_bound(Scratch().script("ssd_nand_write loops 1 instructions 128MiB", {"ssd.channels=8"}),
              data_size / (32 * 2 * page) * (program + (2 * page / bus)),
              "ssd.channel0.package0.die0");
}

TEST_CASE("streaming: a pipeline back to flash programs both planes at once") {
  const std::string placement = GENERATE("host", "controller", "coproc");
  const Json result = Scratch().script("pipeline 128MiB to flash\nkernel_add loops 1\nend",
                                       {"ssd.channels=8", "ssd.dies=1"}, {"--on", placement});
  const double cycles = data_size / (8 * 2 * page);
  CHECK(seconds_of(result) == near(cycles * (sense + program + (4 * page / bus)), 0.03));
  CHECK(result.at("flash").at("write_amplification") == 1);
}

TEST_CASE("streaming: bound by the NAND bus") {
  Scratch scratch;
  check_bound(scratch.script(read_all, {"ssd.channels=4"}), data_size / (4 * bus),
              "ssd.channel0.package0.bus");
  // Packages that compute for themselves do not share their channel's rate.
  check_bound(scratch.script("coproc_cmd_add loops 1 instructions 128MiB",
                             {"ssd.channels=4", "ssd.packages=4"}),
              data_size / (16 * bus), "ssd.channel0.package0.bus");
}

TEST_CASE("streaming: bound by a shared channel") {
  check_bound(Scratch().script(read_all, {"ssd.channels=4", "ssd.packages=4"}),
              data_size / (4 * bus), "ssd.channel0.link");
}

TEST_CASE("streaming: bound by PCIe") {
  Scratch scratch;
  check_bound(scratch.script(read_all), data_size / pcie, "pcie.upstream");
  check_bound(
      scratch.script("ssd_nand_write loops 1 instructions 128MiB", {"pcie.bandwidth=1GB/s"}),
      data_size / 1e9, "pcie.downstream");
}

TEST_CASE("streaming: bound by the coprocessors") {
  const int cores = GENERATE(1, 4, 32);
  check_bound(Scratch().script("coproc_cmd_mult loops 200 instructions 128MiB",
                               {fmt::format("coproc.cores={}", cores)}),
              data_size / page / 32 * ((200 * page / 4 / cores) + (8 * (cores - 1))) / 400e6,
              "ssd.channel0.package0.coproc.cpu");
}

TEST_CASE("streaming: bound by the controller") {
  Scratch scratch;
  check_bound(scratch.script("pipeline 128MiB\nssd_ctrl_perform loops 8 passes 1%\nend"),
              8 * words / (4 * 1e9), "ssd.controller.cpu");
  check_bound(scratch.script("pipeline 128MiB\ncoproc_cmd_add loops 1 passes 25%\n"
                             "ssd_ctrl_perform loops 20 passes 0\nend",
                             {"controller.cores=2"}),
              20 * (words / 4) / (2 * 1e9), "ssd.controller.cpu");
}

TEST_CASE("streaming: outputs far larger than a page keep every channel busy") {
  const Json result =
      Scratch().script("pipeline 8MiB to controller\ncoproc_cmd_add loops 1 passes 100\nend");
  CHECK(seconds_of(result) == near(100 * (data_size / 16) / (32 * bus), 0.03));
}

TEST_CASE("wear: the drive lasts for as many programs as its pages can take") {
  const Json result =
      Scratch().script("ssd_nand_write loops 1 instructions 128MiB", {"ssd.endurance=3000"});
  const double runs = 3000 * (128 * 2 * 2048 * 128 * page) / data_size;
  CHECK(runs == near(result.at("flash").at("runs_to_wear_out")));
  // Only the first package takes a single page.
  CHECK(Scratch()
            .script("ssd_nand_write loops 1 instructions 4KiB", {"ssd.endurance=10"})
            .at("flash")
            .at("runs_to_wear_out")
            .get<double>() == near(10 * 4 * 2 * 2048 * 128));
  CHECK(runs * seconds_of(result) == near(result.at("flash").at("lifetime_s")));
}

TEST_CASE("streaming: bound by the host") {
  check_bound(
      Scratch().script("pipeline 128MiB\nhost_dram_mult loops 10\nend", {"host.cpi.multiply=3"}),
      30 * words / (4 * 2e9), "host.cpu");
}

TEST_CASE("buffers: one page of buffer lets nothing overlap") {
  Scratch scratch;
  const Json result = scratch.script("coproc_cmd_add loops 2 instructions 400KiB",
                                     {"ssd.channels=1", "ssd.page_buffer=4KiB"});
  CHECK(seconds_of(result) == near(100 * (sense + (page / bus) + (2048 / 400e6))));
}

TEST_CASE("buffers: one is the bottleneck only when it starves everything else") {
  Scratch scratch;
  const std::string scan = "pipeline 16MiB\nkernel_add loops 1\nend";
  CHECK(scratch.script(scan, {"ssd.page_buffer=4KiB", "ssd.channels=1"}).at("bottleneck") ==
        "ssd.channel0.package0.page_buffer");
  CHECK_THAT(
      scratch.shell("nearside spu --script test.spu --set ssd.transfer_buffer=4KiB --compare").out,
      Contains("transfer buffer, 100.0% full"));
  // Here it is full too, but only because PCIe is slow.
  const Json slow = scratch.script(scan, {}, {"--on", "host"});
  CHECK(figure(slow, "ssd.mover.transfer_buffer", "queued_s") > 0.8 * seconds_of(slow));
  CHECK(slow.at("bottleneck") == "pcie.upstream");
}

TEST_CASE("streaming: without stages, data goes straight to where it is wanted") {
  const std::string place = GENERATE("controller", "coproc", "flash");
  const Json result = Scratch().script("pipeline 128MiB from flash to " + place + "\nend");
  CHECK(result.at("host_link").at("bytes") == 0);
  if (place != "flash") check_bound(result, data_size / (32 * bus), "ssd.channel0.package0.bus");
}

TEST_CASE("memory commands: cores or DRAM, whichever is slower") {
  Scratch scratch;
  CHECK(seconds_of(scratch.script("host_dram_add loops 6 instructions 128MiB")) ==
        exactly(6 * words / host_rate));
  CHECK(seconds_of(scratch.script("ssd_ctrl_perform loops 6 instructions 128MiB",
                                  {"controller.cores=16"})) == exactly(6 * words / (16 * 1e9)));
  CHECK(seconds_of(scratch.script("host_dram_add loops 6 instructions 128MiB on 1 core")) ==
        exactly(4 * 6 * words / host_rate));
  CHECK(seconds_of(scratch.script("host_dram_write loops 2 instructions 6.8GB")) == near(0.2));
  check_bound(scratch.script("host_dram_perform loops 1 instructions 128MiB",
                             {"host.dram.bandwidth=1GB/s"}),
              data_size / 1e9, "host.dram");
}

TEST_CASE("parallel: different hardware overlaps, and the same hardware is shared") {
  Scratch scratch;
  check_bound(scratch.script(fmt::format(
                  "parallel\n{}\nhost_dram_add loops 4 instructions 128MiB\nend", read_all)),
              data_size / pcie, "pcie.upstream");
  const Json shared = scratch.script(R"(parallel
    phase long
      host_dram_add loops 30 instructions 128MiB
    end
    phase short
      host_dram_add loops 10 instructions 128MiB
    end
  end)");
  CHECK(seconds_of(shared) == near(40 * words / host_rate, 1e-6));
  CHECK(seconds_of(shared.at("phases").at(1)) == near(20 * words / host_rate, 0.01));
}

TEST_CASE("energy: joules are power times time, the idle host included") {
  const Json result =
      Scratch().script("coproc_cmd_add loops 10 instructions 128MiB", {"coproc.gates=1e6"});
  const double time = seconds_of(result);
  const std::string package = "ssd.channel5.package0.";
  const double computing = 10 * words / 32 / 400e6;
  CHECK(figure(result, "host.cpu", "active_j") == 0);
  CHECK(figure(result, "host.cpu", "idle_j") == near(4 * 0.34 * time));
  CHECK(figure(result, "host.dram", "idle_j") == near(0.09 * time));
  CHECK(figure(result, "ssd.controller.cpu", "idle_j") == near(4 * 1.3e-3 * time));
  CHECK(figure(result, package + "coproc.cpu", "active_j") == near((3.12e-3 + 67e-6) * computing));
  CHECK(figure(result, package + "coproc.cpu", "idle_j") == near(67e-6 * (time - computing)));

  const double operations = data_size / (128 * 2 * page);
  const double busy = operations * (sense + (2 * page / bus));
  const double held = figure(result, package + "die3", "held_s");
  CHECK(figure(result, package + "die3", "busy_s") == near(busy));
  CHECK(figure(result, package + "die3", "active_j") ==
        near(operations * ((82.5e-3 * sense) + (16.5e-3 * 2 * page / bus))));
  CHECK(figure(result, package + "die3", "idle_j") ==
        near((16.5e-3 * held) + (33e-6 * (time - busy - held))));

  double sum = 0;
  for (const Json& leaf : result.at("components")) {
    sum += leaf.at("active_j").get<double>() + leaf.at("idle_j").get<double>();
  }
  CHECK(sum == near(result.at("energy_j")));
}

TEST_CASE("cores: each one more that shares a page adds its cycles, for which all are busy") {
  const auto on_cores = [](const std::string& settings) {
    return Json::parse(Scratch()
                           .shell("echo 'coproc_cmd_add loops 1 instructions 4096' >a.spu; "
                                  "nearside spu --script a.spu --json - " +
                                  settings)
                           .out);
  };
  const double cycles = (1024.0 / 16) + (15 * 50);
  const Json result = on_cores("--set coproc.cores=16 --set coproc.share_cycles=50");
  CHECK(seconds_of(result) == exactly(sense + (page / bus) + (cycles / 400e6)));
  CHECK(figure(result, "ssd.channel0.package0.coproc.cpu", "active_j") ==
        near(16 * (3.12e-6 + 67e-9) * cycles / 400e6));
  CHECK(seconds_of(on_cores("--set coproc.share_cycles=50")) == seconds_of(on_cores("")));
}

TEST_CASE("requests: a processor's software adds its cycles to each") {
  const char* const reads = "ssd_nand_read loops 7 instructions 4096";
  const Json result = Scratch().script(reads, {"host.request_cycles=20000"});
  CHECK(seconds_of(result) == near(seconds_of(Scratch().script(reads)) + (7 * 20000 / 2e9)));
  CHECK(figure(result, "host.cpu", "busy_s") == near(7 * 20000 / host_rate));
}

TEST_CASE("energy: sensing a byte takes the same, whatever the page's size") {
  for (const double size : {1024, 4096, 16384}) {
    const Json result =
        Scratch().script("ssd_nand_read loops 1 instructions 1",
                         {fmt::format("ssd.page_size={}B", size), "ssd.selected_power=0W"});
    CHECK(figure(result, "ssd.channel0.package0.die0", "active_j") ==
          near(82.5e-3 * sense * size / page));
  }
}

TEST_CASE("energy: links cost by the bit, and a phase gets what was drawn during it") {
  const Json result = Scratch().script(fmt::format(R"(phase read
      {}
    end
    phase compute
      host_dram_add loops 4 instructions 128MiB
    end)",
                                                   read_all),
                                       {"ssd.standby_power=0W", "coproc.enabled=false"});
  CHECK(figure(result, "pcie.upstream", "active_j") == near(7.5e-12 * 8 * data_size, 1e-6));
  CHECK(figure(result, "ssd.channel0.link", "active_j") == near(5.8e-12 * 8 * data_size / 32));
  CHECK(result.at("host_link").at("bytes") == data_size);
  const Json& phases = result.at("phases");
  const double power = (4 * (5.04 + 0.34)) + (2 * 0.09) + (4 * 1.3e-3);
  const double computing = (power * 4 * words / host_rate) + (0.44 * data_size / dram);
  CHECK(computing == near(phases.at(1).at("energy_j")));
  CHECK(phases.at(0).at("energy_j").get<double>() + computing == near(result.at("energy_j")));
}

}  // namespace nearside::test
