#include "models/net/switched_spec.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "models/net/topology.hpp"

namespace nearside {
namespace {

constexpr Range buffer_range{"64B", "1GiB"};
constexpr Range latency_range{"0s", "10s"};
constexpr Range bandwidth_range{"1KB/s", "1PB/s"};
constexpr std::size_t most_levels = 16;

void check_frame(const Config& config, const FrameSpec& frame) {
  if (frame.headers >= frame.mtu) {
    refuse_settings(config, {"network.frame.headers", "network.frame.mtu"},
                    fmt::format("headers of {} leave no room for data in an MTU of {}",
                                to_text(frame.headers), to_text(frame.mtu)));
  }
  if (frame.minimum > frame.mtu) {
    refuse_settings(config, {"network.frame.minimum", "network.frame.mtu"},
                    fmt::format("the smallest frame, of {}, is larger than the MTU of {}",
                                to_text(frame.minimum), to_text(frame.mtu)));
  }
}

void check_buffer(const Config& config, const std::string& key, Bytes buffer, Bytes chunk) {
  if (buffer >= chunk) return;
  refuse_settings(config, {key, "network.chunk_size", "network.frame.mtu"},
                  fmt::format("{} is {} bytes, but one chunk takes {} with its framing; raise it, "
                              "or lower network.chunk_size",
                              key, buffer.value(), chunk.value()));
}

}  // namespace

void CableSpec::declare(Parameters& keys) {
  LinkSpec::declare(keys);
  keys.add("latency", latency, latency_range, "Time for a bit to get from one end to the other");
}

void UplinkSpec::declare(Parameters& keys) {
  keys.add("count", count, {"1", "256"}, "Links from each switch to the switch or router above it")
      .or_default("1");
  keys.add("bandwidth", bandwidth, bandwidth_range, "Of each; auto is network.link.bandwidth")
      .or_default("auto");
  keys.add("latency", latency, latency_range, "Of each; auto is network.link.latency")
      .or_default("auto");
}

void DrivePortsSpec::declare(Parameters& keys) {
  keys.add("active", active, {"1", "16"},
           "Ports of each drive that carry data; a chunk takes whichever is free")
      .or_default("1");
  keys.add("standby", standby, {"0", "16"},
           "Further ports of each drive, which are kept up in case of a fault and only draw power")
      .or_default("0");
}

void ForwarderSpec::declare(Parameters& keys) {
  keys.add("latency", latency, latency_range,
           "From when a whole frame has arrived until it may leave");
  keys.add("port_buffer", port_buffer, buffer_range,
           "Room for what waits to leave by one port; when it is full, senders are held back");
  keys.add("port_power", port_power, {"0W", "1kW"}, "What each connected port always draws");
}

void SwitchedSpec::declare(Parameters& keys) {
  keys.add("nic.buffer", nic_buffer, buffer_range,
           "Room for what has arrived and waits for the processor; when it is full, the switch is "
           "held back");
  keys.group("frame", frame);
  keys.add("chunk_size", chunk_size, {"1B", "64MiB"},
           "How much of a message takes one turn on a link, rounded down to whole frames and at "
           "least one; smaller is more exact, and slower to simulate")
      .or_default("16KiB");
  keys.group("link", link);
  keys.add("host_link.bandwidth", host_link_bandwidth, bandwidth_range,
           "Of each host's own link; auto is network.link.bandwidth")
      .or_default("auto");
  keys.add("buffer_link.bandwidth", buffer_link_bandwidth, bandwidth_range,
           "Of each buffer node's own link; auto is network.link.bandwidth")
      .or_default("auto");
  keys.group("drive_ports", drive_ports);
  keys.add("host_switch", has_host_switch,
           "Whether hosts and buffer nodes have a switch of their own, which the drives' switches "
           "reach by their uplinks; several hosts or any buffer node imply it")
      .or_default("false");
  keys.group("uplink", uplink);
  keys.add("tree", tree, {"1", "16384"},
           "Switches at each level of a group's tree, from the drives up to the 1 at the top; auto "
           "is as few as will do")
      .or_default("auto");
  keys.add(
      "switch.ports", switch_ports, {"2", "16384"},
      "Ports of a switch for drives or for the switches below it; those that lead up are extra");
  keys.group("switch", switches);
  keys.add("switch.bandwidth", fabric_bandwidth, bandwidth_range,
           "Of the fabric of each switch that has drives, shared by all that crosses it; auto is "
           "no limit")
      .or_default("auto");
  keys.group("router", router);
  keys.add("router.bandwidth", router_bandwidth, bandwidth_range,
           "Of the router, shared by all that crosses it in either direction; auto is no limit")
      .or_default("auto");
  keys.add("gateway", has_gateway,
           "Whether the drives are remote: a router then stands between their switches and a "
           "switch of the hosts and buffer nodes")
      .or_default("false");
}

void SwitchedSpec::check(const Config& config, const std::vector<std::uint32_t>& groups) const {
  check_frame(config, frame);
  const Bytes chunk = frame.on_wire(frame.most_data()) * frames_in_chunk();
  check_buffer(config, "network.nic.buffer", nic_buffer, chunk);
  check_buffer(config, "network.switch.port_buffer", switches.port_buffer, chunk);
  if (groups.size() > 1 || has_gateway) {
    check_buffer(config, "network.router.port_buffer", router.port_buffer, chunk);
  }
  if (tree.size() > most_levels) {
    refuse_settings(
        config, {"network.tree"},
        fmt::format("the tree has {} levels; the limit is {}", tree.size(), most_levels));
  }
  try {
    net::plan_topology(*this, groups);
  } catch (const ValueError& error) {
    refuse_settings(config,
                    {"network.tree", "network.uplink.count", "network.switch.ports", "drive.count"},
                    error.what());
  }
}

std::uint64_t SwitchedSpec::frames_in_chunk() const {
  return std::max<std::uint64_t>(1, chunk_size.value() / frame.most_data().value());
}

CableSpec SwitchedSpec::host_cable() const {
  return with_own_rate(link, host_link_bandwidth, "network.host_link.bandwidth");
}

CableSpec SwitchedSpec::buffer_cable() const {
  return with_own_rate(link, buffer_link_bandwidth, "network.buffer_link.bandwidth");
}

CableSpec SwitchedSpec::uplink_cable() const {
  CableSpec cable = with_own_rate(link, uplink.bandwidth, "network.uplink.bandwidth");
  cable.latency = uplink.latency.value_or(link.latency);
  return cable;
}

}  // namespace nearside
