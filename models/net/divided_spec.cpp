#include "models/net/divided_spec.hpp"

#include <fmt/format.h>

namespace nearside {

void DividedSpec::declare(Parameters& keys) {
  constexpr Range rates{"1KB/s", "1PB/s"};
  keys.add("bandwidth", bandwidth, rates,
           "Divided evenly among the host, the array controller if there is one, and the disks; "
           "each has its share in both directions");
  keys.add("latency", latency, {"0s", "10s"},
           "What every packet takes on top of its time on the links, without holding them");
  keys.add("header_size", header_size, {"0B", "64KiB"},
           "What a packet adds to its message, which it carries whole");
  keys.add("link.energy", energy, {"0pJ/bit", "1uJ/bit"}, "Energy to move a bit over one link");
  keys.add("link.idle_power", idle_power, {"0W", "1kW"}, "What each direction always draws");
  keys.add("host_link.bandwidth", host_bandwidth, rates,
           "Of the host's link; auto is its share, and other values leave the others' shares alone")
      .or_default("auto");
  keys.add("controller_link.bandwidth", controller_bandwidth, rates,
           "The same for the array controller's link")
      .or_default("auto");
  keys.add("drive_link.bandwidth", drive_bandwidth, rates, "The same for each drive's link")
      .or_default("auto");
  keys.add("drive_link.by_index", drive_bandwidths, rates,
           "The links of drive 0, drive 1 and so on; auto, or no entry, is "
           "network.drive_link.bandwidth")
      .or_default("auto");
}

void DividedSpec::check(const Config& config, std::uint32_t drives) const {
  if (drive_bandwidths.size() <= drives) return;
  refuse_settings(config, {"network.drive_link.by_index", "drive.count"},
                  fmt::format("network.drive_link.by_index has {} links, but drive.count is {}",
                              drive_bandwidths.size(), drives));
}

LinkSpec DividedSpec::share(std::size_t elements) const {
  return {Bandwidth(bandwidth.value() / static_cast<double>(elements)), energy, idle_power,
          "network.link.", "network.bandwidth"};
}

LinkSpec DividedSpec::host_link(std::size_t elements) const {
  return with_own_rate(share(elements), host_bandwidth, "network.host_link.bandwidth");
}

LinkSpec DividedSpec::controller_link(std::size_t elements) const {
  return with_own_rate(share(elements), controller_bandwidth, "network.controller_link.bandwidth");
}

LinkSpec DividedSpec::drive_link(std::size_t drive, std::size_t elements) const {
  return with_own_rate(
      with_own_rate(share(elements), drive_bandwidth, "network.drive_link.bandwidth"),
      drive < drive_bandwidths.size() ? drive_bandwidths[drive] : std::nullopt,
      "network.drive_link.by_index");
}

}  // namespace nearside
