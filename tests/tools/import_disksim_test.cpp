#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <sstream>

#include "models/disk/layout.hpp"
#include "models/disk/seek_curve.hpp"
#include "tests/support/support.hpp"

namespace nearside::test {
namespace {

constexpr const char* toy_specs = R"(disksim_disk TOY "1" {  # made up
  Model = source toy.model,
  Per-request overhead time = 0.1, Time scale for overheads = 2.0,
  Bulk sector transfer time = 0.01,
  Allow read hits on write data = 1, Never disconnect = 0, Preseeking level = 2,
  Max queue length = 8,
  Scheduler = disksim_ioqueue { Scheduling policy = 6, Maximum concat size = 128 },
  Number of buffer segments = 4, Maximum number of write segments = 2,
  Segment size (in blks) = 256, Use separate write segment = 0,
  High (read) water mark = 0.5, Set watermark by reqsize = 1,
  Enable caching in buffer = 1, Buffer continuous read = 3, Minimum read-ahead (blks) = 0,
  Maximum read-ahead (blks) = 64, Read-ahead on idle hit = 1, Read any free blocks = 0,
  Fast write level = 2, Immediate buffer read = 1, Immediate buffer write = 0,
  Read hit over. after read = 0.1, Read hit over. after write = 0.2,
  Read miss over. after read = 0.3, Read miss over. after write = 0.4,
  Write hit over. after read = 0.5, Write hit over. after write = 0.6,
  Write miss over. after read = 0.7, Write miss over. after write = 0.8,
  Read completion overhead = 0, Write completion overhead = 0, Data preparation overhead = 0,
  First reselect overhead = 0, Minimum seek delay = 0
}
)";

constexpr const char* toy_model = R"(dm_disk TOY_model {
  Number of data surfaces = 2,
  Number of cylinders = 400,
  Block count = 999999,
  Layout Model = dm_layout_g1 {
    LBN-to-PBN mapping scheme = 0,
    Sparing scheme used = 9,
    Rangesize for sparing = 4,
    Zones = [
      dm_layout_g1_zone {
        First cylinder number = 0, Last cylinder number = 199, Blocks per track = 100,
        Offset of first block = 0.0, Empty space at zone front = 0, Number of spares = 2,
        Skew for track switch = 10.0, Skew for cylinder switch = 20.0, slips = [], defects = []
      },
      dm_layout_g1_zone {
        First cylinder number = 200, Last cylinder number = 399, Blocks per track = 50,
        Offset of first block = 0.0, Empty space at zone front = 0, Number of spares = 2,
        Skew units = revolutions, Skew for track switch = 0.1, slips = [ 3 ], defects = [ 9, 399 ]
      }
    ]
  },
  Mechanical Model = dm_mech_g1 {
    Access time type = trackSwitchPlusRotation,
    Seek type = extracted,
    Full seek curve = toy.seek,
    Single cylinder seek time = 1.0, Average seek time = 5.0, Full strobe seek time = 9.0,
    Constant seek time = 4.0,
    HPL seek equation values = [ 100, 2.0, 0.3, 4.0, 0.01, -1.0 ],
    First ten seek times = [ 1.1, 1.2, 1.3, 1.4, 1.5, 1.6, 1.7, 1.8, 1.9, 2.0 ],
    Add. write settling delay = 0.25,
    Head switch time = 0.5,
    Rotation speed (in rpms) = 6000
  }
}
)";

constexpr const char* toy_seeks = "Seek distances measured: 3\n1,\t1.5\n11,\t2.5, 0.1\n399,\t8.0\n";

/// The toy drive's three files, with some text replaced in whichever has it.
class ToyDrive : public Scratch {
 public:
  explicit ToyDrive(const std::string& old_text = "TOY", const std::string& new_text = "TOY") {
    for (auto [name, text] : {std::pair<std::string, std::string>{"toy.diskspecs", toy_specs},
                              {"toy.model", toy_model},
                              {"toy.seek", toy_seeks}}) {
      const std::size_t at = text.find(old_text);
      write(name, at == std::string::npos ? text : text.replace(at, old_text.size(), new_text));
    }
  }

  Outcome import() { return nearside({"import", "disksim", "toy.diskspecs"}); }

  DiskSpec spec() {
    const Outcome outcome = import();
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
    Config config;
    config.load(write("toy.toml", outcome.out));
    DiskSpec disk;
    Parameters keys;
    keys.group("disk", disk);
    static_cast<void>(keys.bind(config, {"system.", "host.", "drive.", "pcie.", "overhead."}));
    return disk;
  }
};

struct MeasuredDrive {
  const char* name;
  const char* preset;
  double disksim_demerit;  ///< In milliseconds.
  bool has_bus_time;
};

constexpr std::array<MeasuredDrive, 6> measured_drives{{{"atlas10k", "atlas-10k", 0.268, true},
                                                        {"atlas_III", "atlas-3", 0.378, true},
                                                        {"barracuda", "barracuda-4lp", 0.348, true},
                                                        {"cheetah9LP", "cheetah-9lp", 0.107, true},
                                                        {"dec_rz26", "dec-rz26", 0.341, false},
                                                        {"hp_c2247a", "hp-c2247a", 0.090, false}}};

std::vector<double> sorted_measurements(const std::string& trace) {
  std::istringstream in(read_file(trace));
  std::vector<double> times;
  std::string word;
  for (double time = 0; in >> word >> word >> word >> word >> time >> word;) {
    times.push_back(time / 1e3);
  }
  std::sort(times.begin(), times.end());
  return times;
}

/// Replays a drive's trace on a system, checks the drive's own limit, and returns the demerit.
double checked_demerit(Scratch& scratch, const MeasuredDrive& drive, const std::string& trace,
                       Arguments system) {
  system.insert(system.begin(), {"run", "--trace", trace, "--latency", "times.csv", "--config"});
  const Outcome outcome = scratch.nearside(system);
  INFO(drive.name << ": " << outcome.err);
  REQUIRE(outcome.status == 0);
  const std::string csv = scratch.read("times.csv");
  const std::string before = csv.substr(0, csv.find("latency_s"));
  const auto column = std::count(before.begin(), before.end(), ',');
  std::vector<double> simulated;
  for (const Arguments& row : rows_of(csv)) simulated.push_back(std::stod(row.at(column)) * 1e3);
  std::sort(simulated.begin(), simulated.end());

  const std::vector<double> measured = sorted_measurements(trace);
  REQUIRE(simulated.size() == measured.size());
  const auto count = static_cast<double>(measured.size());
  const double squares =
      std::inner_product(measured.begin(), measured.end(), simulated.begin(), 0.0, std::plus<>(),
                         [](double a, double b) { return (a - b) * (a - b); });
  const double demerit = std::sqrt(squares / count);
  const double mean = std::accumulate(measured.begin(), measured.end(), 0.0) / count;
  CHECK(demerit <= std::max(1.5 * drive.disksim_demerit, 0.04 * mean));
  fmt::print("{} on {}: demerit {:.3f} ms\n", drive.name, system.back(), demerit);
  return demerit;
}

}  // namespace

TEST_CASE("import disksim: settings become keys, and the rest are listed") {
  ToyDrive toy;
  const DiskSpec spec = toy.spec();
  CHECK(spec.rpm == 6000);
  CHECK(spec.layout.zones.track_skew == disk::ZoneValues{10, 5});
  CHECK(spec.layout.sparing.slipped == disk::ZoneValues{40'003});
  CHECK(spec.layout.sparing.remapped == disk::ZoneValues{40'009, 40'399});
  CHECK(spec.bus.bandwidth.value() == near(51.2e6));
  CHECK(to_seconds(spec.overhead.read_miss.back()) == near(2 * (0.4e-3 + 0.1e-3)));
  CHECK(spec.cache.read_ahead == disk::ReadAhead::segment);
  CHECK(spec.cache.read_ahead_limit == Bytes(32768));
  CHECK(spec.scheduler == disk::Scheduler::clook);
  CHECK((spec.zero_latency_read && !spec.zero_latency_write && spec.cache.write_back));

  const Outcome outcome = toy.import();
  CHECK_THAT(outcome.err, Contains("'Preseeking level'") && Contains("'Maximum concat size'") &&
                              Contains("warning: Block count is '999999': the zones hold 59996") &&
                              !Contains("Head switch time"));
  CHECK(toy.nearside({"run", "--config", "toy.toml", "--workload", "io"}).status == 0);
}

TEST_CASE("import disksim: a .parv file gives the drive that it instantiates, and its bus") {
  ToyDrive toy;
  const std::string name = "TOY \"1\"";
  toy.write("system.parv",
            "disksim_disk OTHER { }\ndisksim_bus BUS {\n Read block transfer time = 0.1\n}\nsource "
            "toy.diskspecs\n"
            "instantiate [ disk0 .. disk3 ] as " +
                name +
                "\ntopology disksim_iodriver driver0 [\n disksim_disk disk0 [],\n disksim_disk "
                "disk1 []\n]\n");
  const Outcome outcome = toy.nearside({"import", "disksim", "system.parv"});
  CHECK_THAT(outcome.err, Contains("system.parv:6:13: warning: one drive is imported"));
  CHECK_THAT(outcome.out, Contains("DiskSim's drive TOY") && Contains("5.12MB/s"));
}

TEST_CASE("import disksim: a head switch far below the track skew gives way to it") {
  ToyDrive toy("Head switch time = 0.5", "Head switch time = 0.01");
  const DiskSpec spec = toy.spec();
  // The inner zone's skew is a tenth of a turn of 10 ms, less one of its 50 sectors.
  CHECK(to_seconds(spec.seek.head_switch + spec.seek.write_settle) == near(0.8e-3));
  CHECK_THAT(toy.import().err, Contains("Head switch time is '0.01': under half of"));
}

TEST_CASE("import disksim: each sparing scheme gives its capacity") {
  // Of 60,000 sectors on 800 tracks, with two spares a region and one slip.
  const std::vector<std::uint64_t> lost{0, 300, 800, 1600, 801, 800, 801, 1, 200, 4, 5};
  for (std::size_t scheme = 0; scheme < lost.size(); ++scheme) {
    INFO("scheme " << scheme);
    ToyDrive toy("scheme used = 9", fmt::format("scheme used = {}", scheme));
    CHECK(disk::Layout(toy.spec()).sectors() == 60'000 - lost[scheme]);
  }
}

TEST_CASE("import disksim: each kind of seek gives its times") {
  const auto seek = [](const std::string& type, std::uint64_t distance) {
    const DiskSpec spec = ToyDrive("type = extracted", "type = " + type).spec();
    return to_seconds(disk::SeekCurve(spec.seek, 400).seek_time(distance)) * 1e3;
  };
  CHECK(seek("extracted", 6) == near(2));
  CHECK(seek("constant", 77) == near(4));
  CHECK(seek("linear", 133) == near(5));
  CHECK(seek("linear", 266) == near(7));
  CHECK(seek("curve", 399) == near(9));
  CHECK(seek("hpl", 4) == near(2.6));
  CHECK(seek("hpl", 81) == near(4.7, 1e-3));
  CHECK(seek("hpl", 300) == near(7));
  CHECK(seek("hplplus10", 4) == near(1.4));
  CHECK(seek("hplplus10", 100) == near(5));
}

TEST_CASE("import disksim: a bus time of 0 is taken from the .parv file, or assumed aloud") {
  ToyDrive toy("transfer time = 0.01", "transfer time = 0");
  CHECK_THAT(toy.import().err, Contains("toy.diskspecs:4:31: warning") && Contains("toy.parv"));
  CHECK(toy.spec().bus.bandwidth.value() ==
        near(75 * 512 / 0.011, 1e-3));  // 75 sectors in 1.1 turns.
  toy.write(
      "toy.parv",
      "disksim_bus B {\n Read block transfer time = 0.1,\n Write block transfer time = 0.2\n}\n");
  CHECK_THAT(toy.import().err, !Contains("is assumed"));
  CHECK(toy.spec().bus.bandwidth.value() == near(5.12e6));
  CHECK(toy.spec().bus.bandwidth_of_writes().value() == near(2.56e6));
}

TEST_CASE("import disksim: bad input is refused with its file, line and cause") {
  const std::vector<Arguments> cases{
      {"toy.model,", "lost.model,", "toy.diskspecs:2:", "there is no file 'lost.model'"},
      {"toy.model,", "toy.diskspecs,", "toy.diskspecs:2:", "in a circle"},
      {"length = 8", "length = eight", "toy.diskspecs:6:", "expected a whole number"},
      {"length = 8", "length = 0", "toy.diskspecs:6:", "out of range"},
      {"Max queue length = 8,", "", "toy.diskspecs:1:", "lacks the setting 'Max queue length'"},
      {"Preseeking level", "Never disconnect", "toy.diskspecs:5:", "is set twice"},
      {"time = 0.01", "time = 0,01", "toy.diskspecs:4:", "expected 'SETTING = VALUE'"},
      {"delay = 0\n}", "delay = 0", "toy.diskspecs:19:", "the file ends"},
      {"dm_layout_g1 {", "dm_layout_g4 {", "toy.model:5:", "only a dm_layout_g1"},
      {"used = 9", "used = 11", "toy.model:7:", "expected 0 to 10"},
      {"number = 200", "number = 150", "toy.model:9:", "before zone 0 has ended"},
      {"[ 3 ]", "[ 20000 ]", "toy.model:18:", "expected 0 to 19999"},
      {"[ 9, 399 ]", "[ 9 ]", "toy.model:18:", "expected pairs"},
      {"= extracted", "= guessed", "toy.model:24:", "expected extracted"},
      {"= 6000", "= 0", "toy.model:32:", "out of range"},
      {"399,\t8.0", "5,\t8.0", "toy.seek:4:", "must rise"},
      {"1,\t1.5", "1,\t1,5", "toy.seek:2:", "expected 'CYLINDERS, MILLISECONDS'"},
  };
  for (const Arguments& entry : cases) {
    CHECK_THAT(ToyDrive(entry[0], entry[1]).refusal({"import", "disksim", "toy.diskspecs"}),
               Contains(entry[2]) && Contains(entry[3]));
  }
  CHECK_THAT(ToyDrive().refusal({"import", "disksim", "toy.model"}),
             Contains("the .diskspecs or the .parv file"));
  CHECK_THAT(Scratch().refusal({"import", "disksym", "x"}), Contains("did you mean 'disksim'"));
}

TEST_CASE("real disks: imported drives replay their traces as well as DiskSim does") {
  const auto data = data_folder();
  if (!data) return;
  Scratch scratch;
  double total = 0;
  for (const MeasuredDrive& drive : measured_drives) {
    const std::string base = *data / "disks" / drive.name / drive.name;
    const Outcome imported = scratch.nearside({"import", "disksim", base + ".diskspecs"});
    REQUIRE(imported.status == 0);
    CHECK((imported.err.find("is assumed") == std::string::npos) == drive.has_bus_time);
    scratch.write("drive.toml", imported.out);
    total += checked_demerit(scratch, drive, base + ".trace", {"drive.toml"});
  }
  CHECK(total / measured_drives.size() <= 0.255);
}

TEST_CASE("real disks: so do their presets") {
  const auto data = data_folder();
  if (!data) return;
  Scratch scratch;
  double total = 0;
  for (const MeasuredDrive& drive : measured_drives) {
    const std::string base = *data / "disks" / drive.name / drive.name;
    total += checked_demerit(scratch, drive, base + ".trace", {drive.preset});
  }
  CHECK(total / measured_drives.size() <= 0.255);
}

}  // namespace nearside::test
