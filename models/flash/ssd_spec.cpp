#include "models/flash/ssd_spec.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

namespace nearside {
namespace {

constexpr std::uint64_t most_packages = 4096;
constexpr std::uint64_t most_planes = 65536;
constexpr double largest_capacity = 0x1p62;

/// Two pages a plane let the dies fill one while the other is used.
std::uint32_t buffer_pages(const std::optional<Bytes>& size, Bytes page, std::uint32_t planes) {
  return size ? static_cast<std::uint32_t>(size->value() / page.value()) : 2 * planes;
}

}  // namespace

void RingSpec::declare(Parameters& keys) {
  keys.add("enabled", enabled,
           "Whether links join the coprocessors in a ring; without them, their messages go through "
           "the controller")
      .or_default("true");
  link.declare(keys);
  keys.add("latency", latency, {"0s", "1s"}, "Time for a hop, on top of the transfer");
}

void SsdSpec::declare(Parameters& keys) {
  constexpr Range power{"0W", "1kW"};
  constexpr Range energy{"0pJ/bit", "1uJ/bit"};
  constexpr Range buffer{"256B", "64GiB"};
  keys.add("channels", geometry.channels, {"1", "1024"}, "Channels");
  keys.add("packages", geometry.packages, {"1", "64"}, "Packages that share a channel");
  keys.add("dies", geometry.dies, {"1", "256"}, "Dies that share a package's NAND bus");
  keys.add("planes", geometry.planes, {"1", "16"}, "Planes in a die, which can work as one");
  keys.add("blocks", geometry.blocks, {"1", "16777216"}, "Blocks in a plane");
  keys.add("pages", geometry.pages, {"1", "65536"}, "Pages in a block");
  keys.add("page_size", geometry.page_size, {"256B", "1MiB"}, "Bytes in a page");
  keys.add("read_time", read_time, {"0s", "10s"}, "Time for a die to sense a page");
  keys.add("program_time", program_time, {"0s", "10s"}, "Time for a die to program a page");
  keys.add("endurance", endurance, {"1", "1e9"}, "Times that a page can be programmed in its life");
  keys.add("read_power", read_power, power, "Power of a die while it senses");
  keys.add("program_power", program_power, power, "Power of a die while it programs");
  keys.add("selected_power", selected_power, power,
           "Power of a die that waits for or uses the bus");
  keys.add("standby_power", standby_power, power, "Power of an idle die");
  keys.add("bus_bandwidth", bus_bandwidth, {"1KB/s", "1PB/s"},
           "Rate of each NAND bus and each channel; a time per byte (2.5ns/B) also does");
  keys.add("bus_energy", bus_energy, energy, "Energy to move a bit over a NAND bus");
  keys.add("channel_energy", channel_energy, energy, "Energy to move a bit over a channel");
  keys.add("page_buffer", page_buffer, buffer,
           "Each package's buffer for its coprocessor; auto is two pages for each of its planes")
      .or_default("auto");
  keys.add("transfer_buffer", transfer_buffer, buffer,
           "The controller's buffer for data passing through; auto is two pages for each plane")
      .or_default("auto");
  keys.add("compute_buffer", compute_buffer, buffer,
           "The controller's buffer for data that its cores work on; auto is two pages for each "
           "plane")
      .or_default("auto");
  keys.group("links", links);
}

void SsdSpec::check(const Config& config, const std::string& prefix) const {
  const auto refuse = [&](std::vector<std::string> keys, const std::string& cause) {
    for (std::string& key : keys) key.insert(0, prefix);
    refuse_settings(config, keys, cause);
  };
  const std::uint64_t packages = geometry.total_packages();
  const std::uint64_t planes = packages * geometry.dies * geometry.planes;
  if (packages > most_packages || planes > most_planes) {
    refuse({"channels", "packages", "dies", "planes"},
           fmt::format("the drive would have {} packages and {} planes; the limits are {} and {}",
                       packages, planes, most_packages, most_planes));
  }
  if (static_cast<double>(geometry.total_pages()) *
          static_cast<double>(geometry.page_size.value()) >
      largest_capacity) {
    refuse({"blocks", "pages", "page_size"}, "the drive would hold more than the limit of 4 EiB");
  }
  for (const auto& [key, size] : {std::pair{"page_buffer", page_buffer},
                                  {"transfer_buffer", transfer_buffer},
                                  {"compute_buffer", compute_buffer}}) {
    if (size && *size < geometry.page_size) {
      refuse({key, "page_size"}, fmt::format("{}{} is {}, too small for one page of {}", prefix,
                                             key, to_text(*size), to_text(geometry.page_size)));
    }
  }
}

std::uint32_t SsdSpec::page_buffer_pages() const {
  return buffer_pages(page_buffer, geometry.page_size, geometry.dies * geometry.planes);
}

std::uint32_t SsdSpec::transfer_buffer_pages() const {
  return buffer_pages(transfer_buffer, geometry.page_size, geometry.stripe_pages());
}

std::uint32_t SsdSpec::compute_buffer_pages() const {
  return buffer_pages(compute_buffer, geometry.page_size, geometry.stripe_pages());
}

}  // namespace nearside
