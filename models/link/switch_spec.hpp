#pragma once

#include "models/builder/part_spec.hpp"
#include "models/link/link_spec.hpp"
#include "platform/core/absent_part.hpp"

namespace nearside {

/// A PCIe switch, which joins the links of what is attached to it to one uplink.
struct SwitchSpec final : PartSpec {
  LinkSpec uplink;
  Duration latency;
  Power power;
  bool has_peer_to_peer = false;

  SwitchSpec() { scope = {"pcie.switch.", {}, ""}; }

  [[nodiscard]] std::vector<std::string> parent_types() const override {
    return {"host", "switches"};
  }

  void choose(Config& config, const SystemSpec& /*system*/) override {
    if (is_named()) {
      config.erase("pcie.switch.enabled");
    } else if (is_present) {
      Config defaults;
      defaults.load("pcie4-switch");
      config.add_defaults(defaults);
    } else {
      remove_absent_part(config, {"pcie.switch."}, "pcie.switch.enabled",
                         "each drive's link goes straight to the host");
    }
  }

  void declare(Parameters& keys) override {
    if (!is_named()) {
      keys.add("pcie.switch.enabled", is_present,
               "Whether the drives' links meet at a switch, and share its uplink to the host")
          .or_default("false");
    }
    if (!is_present) return;
    keys.group("pcie.switch.uplink", uplink);
    keys.add("pcie.switch.latency", latency, {"0s", "1s"}, "What it adds to each transfer");
    keys.add("pcie.switch.power", power, {"0W", "10kW"}, "What it always draws, beyond its links");
    keys.add("pcie.switch.peer_to_peer", has_peer_to_peer,
             "Whether the devices below it reach each other without the host's memory; a named "
             "switch allows that by default")
        .or_default(is_named() ? "true" : "false");
  }

  void build(Builder& builder) const;
};

}  // namespace nearside
