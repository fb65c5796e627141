#pragma once

#include <cstdint>
#include <deque>

#include "models/ssd/ssd_spec.hpp"
#include "platform/api/placement.hpp"
#include "platform/sim/ports.hpp"
#include "platform/sim/resource.hpp"

namespace nearside {

/// Links that join each package's coprocessor to the one before and the one after it, past the
/// controller. A message takes the shorter way round, and is stored and forwarded at each hop.
class PackageRing : public sc_core::sc_module {
 public:
  PackageRing(const sc_core::sc_module_name& name, Simulation& simulation, RingSpec spec,
              std::uint32_t packages, std::function<std::uint32_t(NodeId)> package_of);

  /// Takes MessageFields between two coprocessors.
  TargetPort port;

 private:
  /// A message on its way. A link is free for the next one once the last byte has left.
  struct Journey {
    PackageRing* ring = nullptr;
    Request* request = nullptr;
    std::uint32_t package = 0;
    std::uint32_t destination = 0;

    void leave();
    void travel();
  };

  void accept(Request& request);

  Agenda& agenda_;
  RingSpec spec_;
  Cause& hop_;
  std::function<std::uint32_t(NodeId)> package_of_;
  std::uint32_t packages_;
  std::deque<Resource> upward_, downward_;  ///< By the package that they leave.
  Pool<Journey> journeys_;
};

}  // namespace nearside
