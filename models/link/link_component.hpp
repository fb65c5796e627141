#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "models/link/link_spec.hpp"
#include "platform/sim/energy_monitor.hpp"

namespace nearside {

/// One direction of a link, or of several side by side.
inline Component link_component(std::string name, std::string group, const LinkSpec& spec,
                                std::uint32_t links = 1) {
  return Component::with_one_activity(
             std::move(name), std::move(group), links, spec.idle_power,
             {"transfer", spec.idle_power + spec.energy * spec.bandwidth, spec.prefix + "energy"},
             spec.prefix + "idle_power", spec.bandwidth_key)
      .as(Role::carries);
}

}  // namespace nearside
