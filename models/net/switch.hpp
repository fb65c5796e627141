#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "models/net/wire.hpp"

namespace nearside::net {

/// What one port of a switch leads to.
struct Neighbour {
  std::string name;
  LinkClass link_class;  ///< Of the wire that goes there.
  CableSpec cable;
  std::uint32_t links = 1;
  /// One past the last address that way. 0 for the port that leads up.
  std::uint32_t end_address = 0;
};

/// A store-and-forward switch, or a router, in a tree. Each port has a queue for what leaves by it,
/// and the room in that goes to the other ports in order of asking. Nothing is dropped: a chunk
/// stays with its sender until there is room. Routes go up and then down, so no waits form a
/// circle.
class Switch : public sc_core::sc_module {
 public:
  /// The `neighbours` are those below, in order of their addresses from `first_address` on, and
  /// then any switch above. The `kind` is "switch" or "router". Without a `fabric_bandwidth`, only
  /// its ports limit it.
  Switch(const sc_core::sc_module_name& name, Simulation& simulation, const ForwarderSpec& spec,
         const std::string& kind, std::uint32_t first_address,
         const std::vector<Neighbour>& neighbours, std::optional<Bandwidth> fabric_bandwidth);

  /// A port has the number of its neighbour.
  TargetSocket& input_socket(std::size_t port) { return ports_.at(port).input.socket; }
  InitiatorSocket& output_socket(std::size_t port) { return ports_.at(port).output.socket(); }
  [[nodiscard]] std::size_t upward_port() const { return end_addresses_.size(); }

 private:
  struct Port {
    Port(Switch& owner, Simulation& simulation, const std::string& kind,
         const Neighbour& neighbour);

    TargetPort input;
    Wire output;
    Resource queue;
  };

  /// Chunks cross it in turn, as they do a link, on their way to a port that has room for them.
  struct Fabric {
    Fabric(Simulation& simulation, std::string name, const std::string& kind,
           Bandwidth its_bandwidth);

    Bandwidth bandwidth;
    Resource turns;

    void end_turn();
  };

  /// A chunk, from when it is offered until it has left.
  struct Transit {
    Switch* owner = nullptr;
    Request* request = nullptr;
    Port* exit = nullptr;
    Cargo cargo;

    void let_in();
    void enter_fabric();
    void cross_fabric();
    void forward();
    void finish();
  };

  void receive(Request& request);
  Port& port_towards(std::uint32_t address);

  Agenda& agenda_;
  ForwarderSpec spec_;
  std::uint32_t first_address_;
  std::vector<std::uint32_t> end_addresses_;  ///< Of the ports that lead down.
  EnergyMonitor port_power_;
  std::deque<Port> ports_;
  std::unique_ptr<Fabric> fabric_;  ///< Null if it has no limit.
  Pool<Transit> transits_;
};

}  // namespace nearside::net
