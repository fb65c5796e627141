#pragma once

#include <cstdint>
#include <vector>

#include "models/net/divided_spec.hpp"
#include "models/net/nic_spec.hpp"
#include "models/net/switched_spec.hpp"

namespace nearside {

enum class NetworkModel : std::uint8_t { none, switched, divided };

/// What every model of a network has, and the keys of the one that is chosen.
struct NetworkSpec {
  NetworkModel model = NetworkModel::none;
  Bytes command_size;
  std::optional<double> price;
  NicSpec nic;
  SwitchedSpec switched;
  DividedSpec divided;

  void declare(Parameters& keys) {
    keys.add_choice("model", model, {"none", "switched", "divided"},
                    "What joins the host and the drives; with none, each has a link to the host")
        .or_default("none");
    if (model == NetworkModel::none) return;
    keys.add("command_size", command_size, {"1B", "64KiB"},
             "Bytes in the command of a block request, and in its completion, without the data")
        .or_default("64B");
    keys.add_price("price", price, "What the whole network costs to buy");
    keys.group("nic", nic);
    if (model == NetworkModel::switched) switched.declare(keys);
    if (model == NetworkModel::divided) divided.declare(keys);
  }

  /// What a host's link can carry while a request goes to a drive and its reply starts to arrive.
  [[nodiscard]] Bytes in_round_trip() const {
    const auto carried = [](Bandwidth rate, Duration one_way) {
      return Bytes(static_cast<std::uint64_t>(2 * rate.value() * to_seconds(one_way)));
    };
    if (model == NetworkModel::divided)
      return carried(divided.host_bandwidth.value_or(divided.bandwidth), divided.latency);
    // By way of the hosts' switch and that of the drive.
    return carried(switched.host_cable().bandwidth, (switched.link.latency * 2) +
                                                        (switched.switches.latency * 2) +
                                                        switched.uplink_cable().latency);
  }

  /// `groups` are the numbers of drives in each.
  void check(const Config& config, const std::vector<std::uint32_t>& groups) const {
    if (model == NetworkModel::switched) switched.check(config, groups);
    if (model == NetworkModel::divided) divided.check(config, groups.front());
  }
};

}  // namespace nearside
