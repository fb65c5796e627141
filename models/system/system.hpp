#pragma once

#include <cstdint>
#include <vector>

#include "models/flash/ssd.hpp"
#include "models/link/host_link.hpp"
#include "models/system/system_spec.hpp"

namespace nearside {

/// Builds and binds the hardware of a spec, and knows which node is nearest to which page.
class System {
 public:
  System(Simulation& simulation, const SystemSpec& spec);

  /// These throw SimulationError for a node that the system lacks.
  [[nodiscard]] const std::vector<Node*>& nodes(Placement placement) const;
  [[nodiscard]] Node& node(NodeId id) const;
  [[nodiscard]] Node& node_near(Placement placement, std::uint64_t page) const;

  /// The `n`th of the pages from `first` on that a node can write without going through another.
  [[nodiscard]] std::uint64_t page_near(NodeId node, std::uint64_t first, std::uint64_t n) const;

  [[nodiscard]] Bytes page_size() const { return geometry_.page_size; }
  /// Pages past the end of storage wrap around, so that sizes alone are never limited.
  [[nodiscard]] std::uint64_t address_of(std::uint64_t page) const {
    return page % geometry_.total_pages() * page_size().value();
  }
  /// How many pages keep all the storage busy that one node at the placement is nearest to.
  [[nodiscard]] std::uint64_t stripe_pages(Placement placement) const {
    return placement == Placement::coproc ? geometry_.dies * geometry_.planes
                                          : geometry_.stripe_pages();
  }
  [[nodiscard]] std::uint32_t stripes_in_flight() const { return stripes_in_flight_; }

  [[nodiscard]] const HostLink& host_link() const { return link_; }
  [[nodiscard]] FlashCounts flash_counts() const { return ssd_.counts(); }

 private:
  Geometry geometry_;
  std::uint32_t stripes_in_flight_;
  Node host_;
  HostLink link_;
  Ssd ssd_;
  std::vector<std::vector<Node*>> nodes_;  ///< By Placement.
};

}  // namespace nearside
