#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "models/net/network.hpp"
#include "models/net/nic.hpp"
#include "models/net/switch.hpp"
#include "models/net/topology.hpp"

namespace nearside::net {

/// Builds the NICs, switches and router of a topology, and binds them. All but the drives are
/// connected to the top.
class SwitchedNetwork : public sc_core::sc_module, public Network {
 public:
  SwitchedNetwork(const sc_core::sc_module_name& name, Simulation& simulation,
                  const NetworkSpec& spec, const Endpoints& endpoints);

  TargetSocket& socket_of(std::uint32_t address) override {
    return nics_.at(address)->message_port.socket;
  }
  [[nodiscard]] Bytes host_bytes() const override;

 private:
  void add_nics(Simulation& simulation, const NetworkSpec& spec,
                const std::vector<Endpoint>& endpoints, std::uint32_t first_address,
                std::uint32_t ports = 1);
  void add_standby_ports(Simulation& simulation, std::size_t drives);
  /// Of the branch at `place` in the plan, whose children are there already. Binds the ports that
  /// lead to those, or to its drives, and leaves those of the `further` neighbours.
  Switch& add_switch(Simulation& simulation, const std::vector<Branch>& plan, std::size_t place,
                     const std::vector<Neighbour>& further);
  void add_top(Simulation& simulation, const std::vector<Branch>& plan);

  const SwitchedSpec& spec_;
  std::uint32_t first_host_;
  // By address.
  std::vector<std::unique_ptr<Nic>> nics_;
  std::vector<Neighbour> as_neighbours_;
  std::deque<Switch> switches_;                   ///< In the order of the plan.
  std::unique_ptr<EnergyMonitor> standby_ports_;  ///< Null if there are none.
};

}  // namespace nearside::net
