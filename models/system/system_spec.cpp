#include "models/system/system_spec.hpp"

namespace nearside {

void SystemSpec::declare(Parameters& keys) {
  keys.group("system", software);
  keys.group("host", host);
  keys.group("pcie", pcie);
  keys.group("controller", controller);
  keys.group("ssd", ssd);
  keys.group("coproc", coproc);
}

void SystemSpec::check(const Config& config) const {
  ssd.check(config, "ssd.");
}

Machine SystemSpec::machine() const {
  const Geometry& geometry = ssd.geometry;
  const auto tier_of = [](Placement placement, const NodeSpec& node) {
    return Tier{placement, 1, node.dram.capacity, true, false};
  };
  Machine machine{{tier_of(Placement::host, host), tier_of(Placement::controller, controller)},
                  geometry.page_size,
                  software.word_size,
                  geometry.capacity(),
                  geometry.stripe_pages()};
  if (coproc.enabled) {
    machine.tiers.push_back({Placement::coproc, geometry.total_packages(),
                             geometry.page_size * ssd.page_buffer_pages(), false,
                             ssd.links.enabled});
  }
  return machine;
}

}  // namespace nearside
