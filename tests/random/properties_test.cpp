// What must hold of any system: its peak rates, the effect of more hardware, and fair comparisons.

#include <set>

#include "models/drive/drive_set_spec.hpp"
#include "platform/core/quantity.hpp"
#include "platform/text/text.hpp"
#include "tests/random/random_system.hpp"
#include "tests/support/systems.hpp"

namespace nearside::test {
namespace {

constexpr Count drawn_systems = 100;

/// A random system in a folder, with a scan that does so many additions and other operations a
/// word.
struct Scan : Scratch {
  explicit Scan(Count number) : dice(number), system(draw_system(dice, true)) {
    adds = dice.among<double>({0, 1, 30, 3000});
    others = dice.among<double>({1, 100, 1e5});
    size = system.page_size * system.stripe_pages * dice.between(24, 48);
    // It was drawn for stores, whose drives are large enough for real data.
    write("case.toml", std::regex_replace(system.toml, std::regex("\n(store|service)\\..*"), ""));
    write("scan.spu", fmt::format("pipeline {} from flash to host\n  kernel_add loops {}\n  "
                                  "kernel_perform loops {} passes 1%\nend\n",
                                  size, adds, others));
  }

  Json run(const std::string& place, const Arguments& settings = {}) {
    return run_system(*this, "case.toml", {"--script", "scan.spu", "--on", place}, settings);
  }

  Dice dice;
  RandomSystem system;
  double adds = 0;
  double others = 0;
  Count size = 0;
};

/// What a short key is called in a result's system, which may name its drives.
std::string key_in(const Json& result, const std::string& key) {
  KeyScope drives = DriveSetSpec().scope;
  if (result.value("data", "") == "data") drives.table = "drives.data.";
  return drives.full(key);
}

std::string text_of(const Json& result, const std::string& key) {
  return value_of(result, key_in(result, key));
}

double quantity_of(const Json& result, const std::string& key,
                   Dimension dimension = dimension::number) {
  return parse_quantity(text_of(result, key), dimension);
}

std::string processor_of(const Json& result) {
  std::string place = result.at("placement");
  if (place == "dpu" || place == "gpu") return "nodes." + place;
  if (place != "drive") return place;
  return text_of(result, "system.storage") == "ssd" ? "controller" : "drive.cpu";
}

/// The least time in which the nodes could do the scan's operations.
double least_computing(const Scan& scan, const Json& result, double nodes) {
  const double words = static_cast<double>(scan.size) /
                       quantity_of(result, "system.word_size", dimension::size) / nodes;
  const std::string group = processor_of(result);
  if (text_of(result, group + ".accelerator.enabled") == "true") {
    return words *
           std::max(
               (scan.adds + scan.others) / quantity_of(result, group + ".accelerator.peak_rate"),
               scan.adds / quantity_of(result, group + ".accelerator.arithmetic_rate"));
  }
  return words *
         ((scan.adds * quantity_of(result, group + ".cpi.add")) +
          (scan.others * quantity_of(result, group + ".cpi.other"))) /
         quantity_of(result, group + ".cores") /
         quantity_of(result, group + ".clock", dimension::frequency);
}

/// Bytes a second of one unit, or 0 for a class that has no such rate.
double peak_rate_of(const Json& result, std::string group) {
  if (const std::string label = "data: "; starts_with(group, label)) group.erase(0, label.size());
  const auto first_of = [&result](const Arguments& keys) {
    for (const std::string& key : keys) {
      const std::string value = text_of(result, key);
      if (!value.empty() && value != "auto") return parse_quantity(value, dimension::bandwidth);
    }
    return 0.0;
  };
  const std::vector<std::pair<const char*, Arguments>> keys{
      {"host DRAM", {"host.dram.bandwidth"}},
      {"controller DRAM", {"controller.dram.bandwidth"}},
      {"drive DRAM", {"drive.dram.bandwidth"}},
      {"controller accelerators", {"controller.accelerator.bandwidth"}},
      {"PCIe uplink", {"pcie.switch.uplink.bandwidth"}},
      {"s1: PCIe uplink", {"switches.s1.uplink.bandwidth"}},
      {"dpu: PCIe to", {"nodes.dpu.pcie.bandwidth"}},
      {"PCIe to", {"pcie.bandwidth"}},
      {"NAND buses", {"ssd.bus_bandwidth"}},
      {"channels", {"ssd.bus_bandwidth"}},
      {"disk buses", {"disk.bus.bandwidth"}},
      {"switch fabrics", {"network.switch.bandwidth"}},
      {"uplinks", {"network.uplink.bandwidth", "network.link.bandwidth"}},
      {"links to hosts", {"network.host_link.bandwidth", "network.link.bandwidth"}},
      {"links to the host",
       {"network.host_link.bandwidth", "network.link.bandwidth", "network.bandwidth"}},
      {"links from drives", {"network.link.bandwidth", "network.bandwidth"}}};
  for (const auto& [start, names] : keys) {
    if (starts_with(group, start)) return first_of(names);
  }
  if (group != "disk mechanisms") return 0;
  const std::vector<double> tracks = Json::parse(text_of(result, "disk.zones.sectors_per_track"));
  return *std::max_element(tracks.begin(), tracks.end()) *
         quantity_of(result, "disk.sector_size", dimension::size) *
         quantity_of(result, "disk.rpm") / 60;
}

/// The time on the critical path of what a result names as its limit.
double time_of_limit(const Json& named, const Json& result) {
  double seconds = 0;
  for (const Json& cause : result.at("critical_path")) {
    if (cause.at("name") == named.at("limit").at("name") ||
        cause.value("class", "") == bottleneck_class(named))
      seconds += cause.at("time_s").get<double>();
  }
  return seconds;
}

}  // namespace

TEST_CASE("random systems: no part beats its peak rate") {
  std::set<std::string> classes;
  for (Count number = 1; number <= drawn_systems; ++number) {
    Scan scan(number);
    for (const Place& place : scan.system.places) {
      INFO("system " << number << " on " << place.name << ":\n"
                     << scan.system.toml << scan.read("scan.spu"));
      const Json result = scan.run(place.name);
      const Count nodes = place.name == "host" ? scan.system.hosts : place.nodes;
      // Each step is rounded to a picosecond, and one byte can take only ten.
      constexpr double rounding = 1.01;
      CHECK(seconds_of(result) * rounding >=
            least_computing(scan, result, static_cast<double>(nodes)));
      for (const Json& part : result.at("components")) {
        const double rate = peak_rate_of(result, part.at("class"));
        if (rate == 0 || part.at("bytes") == 0) continue;
        classes.insert(part.at("class").get<std::string>());
        INFO(part);
        CHECK(part.at("bytes") <=
              rate * part.at("units").get<double>() * part.at("busy_s").get<double>() * rounding);
      }
    }
  }
  CHECK(classes.size() >= 15);
}

TEST_CASE(
    "random systems: more of a resource slows no run, unless its result names the contention") {
  const Arguments resources{"host.cores",
                            "host.clock",
                            "host.count",
                            "host.dram.bandwidth",
                            "controller.cores",
                            "controller.dram.bandwidth",
                            "controller.accelerator.bandwidth",
                            "coproc.cores",
                            "drive.cpu.cores",
                            "drive.count",
                            "pcie.bandwidth",
                            "ssd.channels",
                            "ssd.dies",
                            "ssd.bus_bandwidth",
                            "disk.bus.bandwidth",
                            "network.bandwidth",
                            "network.link.bandwidth"};
  Count tried = 0;
  for (Count number = 1; number <= drawn_systems; ++number) {
    Scan scan(number);
    const std::string place = scan.dice.among(scan.system.places).name;
    const Json before = scan.run(place);
    for (const std::string& key : resources) {
      // Groups and trees fix the number of drives, and only a switched network has several hosts.
      if (key == "drive.count" && (scan.system.toml.find(".groups") != std::string::npos ||
                                   scan.system.toml.find("network.tree") != std::string::npos))
        continue;
      if (key == "host.count" && value_of(before, "network.model") != "switched") continue;
      const Arguments more = scaled(before, {key_in(before, key)}, 2);
      if (more.empty()) continue;
      const Json after = scan.run(place, more);
      ++tried;
      const double lost = seconds_of(after) - seconds_of(before);
      // A buffer takes no time of its own: it is named if it is too small for the delays.
      if (lost <= 0.03 * seconds_of(before) || after.at("limit").at("kind") == "buffer") continue;
      INFO("system " << number << " on " << place << " with " << more.front() << ":\n"
                     << scan.system.toml << scan.read("scan.spu") << before.at("critical_path")
                     << "\n"
                     << after.at("critical_path") << after.at("limit"));
      CHECK(time_of_limit(after, after) - time_of_limit(after, before) > lost / 2);
    }
  }
  CHECK(tried > 7 * drawn_systems);
}

TEST_CASE("random systems: all rows of a comparison read the same data by the same layers") {
  const std::vector<std::pair<std::string, Arguments>> workloads{
      {"kmeans", {"workload.points=200000", "workload.iterations=0", "workload.k=2"}},
      {"knn", {"workload.points=200000"}},
      {"spmv", {"workload.rows=3000"}},
      {"tpch", {"workload.scale=0.004", "workload.query=6"}}};
  std::set<bool> used_files;
  for (Count number = 1; number <= drawn_systems; ++number) {
    Scan drawn(number);
    // With buffer nodes, k-means goes through files.
    const bool has_buffers = drawn.system.toml.find("buffer.count") != std::string::npos;
    const auto& [workload, settings] = workloads.at(has_buffers ? 0 : number % workloads.size());
    INFO("system " << number << " with " << workload << ":\n" << drawn.system.toml);
    const Json runs =
        run_system(drawn, "case.toml", {"--workload", workload, "--compare"}, settings).at("runs");
    const auto uses_files = [](const Json& run) {
      return run.contains("/metrics/pfs_read_bytes"_json_pointer);
    };
    // Files of intermediate results are read too, unless they stay in a cache.
    const auto bytes_read = [&](const Json& run) {
      if (uses_files(run)) return run.at("metrics").at("bytes_read").get<double>();
      return run.at("requests").at("operations").at("read").at("bytes").get<double>();
    };
    used_files.insert(uses_files(runs.front()));
    for (const Json& run : runs) {
      CAPTURE(run.at("placement"));
      CHECK(uses_files(run) == uses_files(runs.front()));
      CHECK(run.at("answer_digest") == runs.front().at("answer_digest"));
      // Each core's part of the data may end within a page.
      const double parts = run.at("used").at("of_cores").get<double>() +
                           runs.front().at("used").at("of_cores").get<double>();
      CHECK(bytes_read(run) == Approx(bytes_read(runs.front()))
                                   .margin(parts * static_cast<double>(drawn.system.page_size)));
    }
  }
  CHECK(used_files.size() == 2);
}

}  // namespace nearside::test
