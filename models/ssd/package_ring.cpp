#include "models/ssd/package_ring.hpp"

#include <string>

#include "models/link/link_component.hpp"
#include "platform/sim/protocols.hpp"

namespace nearside {

PackageRing::PackageRing(const sc_core::sc_module_name& name, Simulation& simulation, RingSpec spec,
                         std::uint32_t packages, std::function<std::uint32_t(NodeId)> package_of)
    : sc_module(name),
      port(simulation, "port", [this](Request& request) { accept(request); }),
      agenda_(simulation.agenda()),
      spec_(std::move(spec)),
      hop_(simulation.cause("package links", "latency of package links", {"ssd.links.latency"})),
      package_of_(std::move(package_of)),
      packages_(packages) {
  const auto link = [this](const std::string& leaf) {
    return link_component(leaf_name(*this, leaf), "package links", spec_.link);
  };
  for (std::uint32_t package = 0; package < packages; ++package) {
    upward_.emplace_back(simulation, link("up" + std::to_string(package)));
    downward_.emplace_back(simulation, link("down" + std::to_string(package)));
  }
}

void PackageRing::accept(Request& request) {
  const MessageFields& fields = extension<MessageFields>(request.payload());
  Journey& journey =
      journeys_.start({this, &request, package_of_(fields.from), package_of_(fields.to)});
  journey.leave();
}

void PackageRing::Journey::leave() {
  if (package == destination) {
    ring->journeys_.finish(*this, then<&Request::complete>(request));
    return;
  }
  const std::uint32_t packages = ring->packages_;
  const bool goes_up = 2 * ((destination + packages - package) % packages) <= packages;
  Resource& link = (goes_up ? ring->upward_ : ring->downward_)[package];
  package = (package + (goes_up ? 1 : packages - 1)) % packages;
  const Bytes size = size_of(request->payload());
  link.use(size / ring->spec_.link.bandwidth, size, then<&Journey::travel>(this));
}

void PackageRing::Journey::travel() {
  ring->agenda_.after(ring->spec_.latency, ring->hop_, then<&Journey::leave>(this));
}

}  // namespace nearside
