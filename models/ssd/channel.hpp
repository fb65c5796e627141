#pragma once

#include <cstdint>
#include <list>
#include <string>

#include "models/ssd/package.hpp"

namespace nearside {

/// The wires from the controller to some packages, which take turns on them.
class Channel : public sc_core::sc_module {
 public:
  Channel(const sc_core::sc_module_name& name, Simulation& simulation, const SsdSpec& spec,
          const ProcessorSpec* coprocessor, std::uint32_t index)
      : sc_module(name),
        link_(simulation,
              Component::with_one_activity(
                  leaf_name(*this, "link"), "channels", 1, Power(),
                  {"transfer", spec.channel_energy * spec.bus_bandwidth, "ssd.channel_energy"}, {},
                  "ssd.bus_bandwidth")
                  .as(Role::both)) {
    link_.arbitrate(spec.queues.arbitration);
    for (std::uint32_t position = 0; position < spec.geometry.packages; ++position) {
      packages_.emplace_back(
          ("package" + std::to_string(position)).c_str(), simulation, spec, coprocessor,
          NodeId{Placement::coproc, spec.geometry.package_index(index, position)}, link_);
    }
  }

  std::list<Package>& packages() { return packages_; }
  [[nodiscard]] const std::list<Package>& packages() const { return packages_; }

 private:
  Resource link_;
  std::list<Package> packages_;
};

}  // namespace nearside
