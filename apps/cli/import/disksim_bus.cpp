// The rate of a drive's bus. DiskSim takes the slowest of the drive, its controller and its buses,
// and describes all but the first in a .parv file.

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <optional>

#include "apps/cli/import/disksim_keys.hpp"
#include "platform/text/numbers.hpp"
#include "platform/text/text.hpp"
#include "platform/text/text_reader.hpp"

namespace nearside::disksim {
namespace {

/// Milliseconds for a block.
struct BlockTimes {
  double read = 0;
  double write = 0;
};

BlockTimes slowest_in_system(const std::string& path) {
  BlockTimes slowest;
  TextReader reader(path);
  while (reader.next()) {
    const std::string_view whole = reader.plain_line();
    const std::string_view line = whole.substr(0, whole.find('#'));
    const std::size_t equals = line.find('=');
    if (equals == std::string_view::npos) continue;
    const std::string_view name = trim(line.substr(0, equals));
    const bool both = name == "Bulk sector transfer time";
    const bool reads = both || name == "Read block transfer time";
    const bool writes = both || name == "Write block transfer time";
    if (!reads && !writes) continue;
    std::string_view value = trim(line.substr(equals + 1));
    if (!value.empty() && value.back() == ',') value.remove_suffix(1);
    const std::optional<double> time = parse_real(trim(value));
    if (!time)
      throw InputError(reader.location(value), "expected a number, not " + in_quotes(value));
    if (reads) slowest.read = std::max(slowest.read, *time);
    if (writes) slowest.write = std::max(slowest.write, *time);
  }
  return slowest;
}

/// Bytes a second of reading the whole disk in order.
double sustained_rate(const DiskSpec& spec) {
  const disk::LayoutSpec& layout = spec.layout;
  double turns = 0;
  for (std::size_t zone = 0; zone < layout.zone_count(); ++zone) {
    const std::uint64_t track = layout.zones.sectors_per_track[zone];
    const std::uint64_t cylinders = layout.end_cylinder(zone) - layout.first_cylinder(zone);
    const std::uint64_t passing = (layout.heads * track) +
                                  ((layout.heads - 1) * layout.zones.track_skew[zone]) +
                                  layout.zones.cylinder_skew[zone];
    turns += static_cast<double>(cylinders * passing) / static_cast<double>(track);
  }
  return static_cast<double>(spec.capacity().value()) / (turns * to_seconds(spec.revolution()));
}

std::string toml_rate(double bytes_per_second) {
  return fmt::format("\"{:.5g}MB/s\"", bytes_per_second / 1e6);
}

void assume_bandwidth(const Node& block_time, const std::string& system_file, DiskKeys& keys) {
  constexpr double asynchronous_scsi = 3e6;
  const std::string rate = toml_rate(std::max(asynchronous_scsi, sustained_rate(keys.spec())));
  keys.set("bus.bandwidth", rate, block_time,
           "the files give none; the drive's sustained rate, and at least 3MB/s", Source::assumed);
  warn(block_time.span.location(),
       fmt::format("the drive leaves its transfer time to its bus, so {} is assumed; describe "
                   "the bus in {}, or set disk.bus.bandwidth",
                   without_quotes(rate), system_file));
}

}  // namespace

void import_bus(Node& drive, const std::string& parv, DiskKeys& keys) {
  const Node& block_time = drive.at("Bulk sector transfer time");
  const double own = block_time.real();
  if (own < 0) block_time.refuse("a time cannot be negative");
  const std::filesystem::path system(parv);
  const std::string system_file = system.filename().string();
  std::error_code error;
  const BlockTimes bus =
      std::filesystem::exists(system, error) ? slowest_in_system(system.string()) : BlockTimes();

  const auto set_rate = [&](const char* key, double bus_time) {
    keys.set(key, toml_rate(block_bytes * 1e3 / std::max(own, bus_time)), block_time,
             bus_time > own ? "the slowest transfer time in " + system_file : "");
  };
  if (own > 0 || bus.read > 0) {
    set_rate("bus.bandwidth", bus.read);
  } else {
    assume_bandwidth(block_time, system_file, keys);
  }
  if (bus.write != bus.read && std::max(own, bus.write) > 0)
    set_rate("bus.write_bandwidth", bus.write);

  const Node& mark = drive.at("High (read) water mark");
  keys.set("bus.read_threshold", fmt::format("{}", mark.real()), mark);
  const Node& by_request = drive.at("Set watermark by reqsize");
  if (!by_request.flag() && mark.real() != 0) {
    approximate(by_request, "the mark is always a share of the request");
  }
}

}  // namespace nearside::disksim
