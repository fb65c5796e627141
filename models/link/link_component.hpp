#pragma once

#include <string>
#include <utility>

#include "models/link/link_spec.hpp"
#include "platform/sim/energy_monitor.hpp"

namespace nearside {

/// One direction of a link.
inline Component link_component(std::string name, std::string group, const LinkSpec& spec) {
  return Component::with_one_activity(std::move(name), std::move(group), 1, spec.idle_power,
                                      {"transfer", spec.idle_power + spec.energy * spec.bandwidth});
}

}  // namespace nearside
