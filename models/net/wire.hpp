#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "models/net/network.hpp"
#include "models/net/switched_spec.hpp"
#include "models/net/train.hpp"
#include "platform/sim/ports.hpp"
#include "platform/sim/resource.hpp"

namespace nearside::net {

class Wire;

/// A chunk on its way through the network.
struct Cargo {
  Train train;
  std::uint32_t to = 0;  ///< The address.
  bool opens_message = false;
  Callback received;              ///< For when the destination's processor has dealt with it.
  const Wire* slowest = nullptr;  ///< Of those that it has crossed.
  /// Of the last hop.
  Duration latency = {};  // NOLINT(readability-redundant-member-init)

  /// What most of a wait for its frames is due to.
  [[nodiscard]] Cause& cause_of(Duration wait) const;
};

/// What a wire adds to a payload. The far end responds once it has room for the cargo, and in that
/// instant its first bit leaves: holding back the response is the back-pressure.
struct WireFields {
  Cargo cargo;
  const Wire* wire = nullptr;
};

/// Where a link stands in tables and in the graph.
struct LinkClass {
  std::string name;
  const Part* part = nullptr;
  Role role = Role::carries;
};

/// The link from an endpoint, or the one to it. That of a host is the network's own link to it.
inline LinkClass link_of(const Endpoint& endpoint, bool leaves_it) {
  const bool goes_up = leaves_it != (endpoint.equipment == Equipment::hosts);
  return {(leaves_it ? "links from " : "links to ") + endpoint.kind, endpoint.part,
          goes_up ? Role::up : Role::down};
}

/// Makes the Resource of a link as one of its own part, whatever part is being added.
std::unique_ptr<Resource> make_link(Simulation& simulation, std::string name, const LinkClass& kind,
                                    const LinkSpec& spec, std::uint32_t links = 1);

/// One direction of a link, or of several side by side. It belongs to the module that sends on it.
class Wire {
 public:
  /// The `leaf` names its component within the owner.
  Wire(const sc_core::sc_module& owner, Simulation& simulation, const std::string& leaf,
       const LinkClass& kind, const CableSpec& cable, std::uint32_t links);

  InitiatorSocket& socket() { return port_.socket; }

  /// When to call back: as a chunk's first bit leaves, or its last.
  enum class Moment : std::uint8_t { start, end };

  /// Chunks leave in the order they are given. One that waits for room holds up those behind it.
  void send(const Cargo& cargo, Moment moment, Callback done);

 private:
  friend struct Cargo;
  friend Cargo admit(Request& request, Instant now, Duration delay);

  struct Transmission {
    Wire* wire = nullptr;
    Cargo cargo;
    Moment moment = Moment::end;
    Callback done;

    void offer();
    void start();
    void end();
  };

  Agenda& agenda_;
  Bandwidth bandwidth_;
  Duration latency_;
  Cause& latency_cause_;
  InitiatorPort port_;
  std::unique_ptr<Resource> links_;
  PayloadPoolWith<WireFields> payloads_;
  Pool<Transmission> transmissions_;
};

/// For the far end, once it has room: lets the cargo of a wire's request come, and returns it with
/// the times at which its frames will have arrived, plus a `delay`.
Cargo admit(Request& request, Instant now, Duration delay);

/// The cargo that a wire's request offers.
inline const Cargo& offered(const Request& request) {
  return find_extension<WireFields>(request.payload())->cargo;
}

/// What a chunk takes of a buffer, whose units are bytes.
inline std::uint32_t room_for(const Cargo& cargo) {
  return static_cast<std::uint32_t>(cargo.train.wire_size().value());
}

}  // namespace nearside::net
