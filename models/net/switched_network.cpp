#include "models/net/switched_network.hpp"

#include <string>

namespace nearside::net {
namespace {

std::string branch_name(const std::vector<Branch>& plan, std::size_t place) {
  if (plan[place].kind == Branch::Kind::host_switch) return "host_switch";
  return plan[place].is_router() ? "router" : "switch" + std::to_string(place);
}

void connect(Switch& upper, std::size_t port, Nic& nic) {
  upper.output_socket(port).bind(nic.input_port.socket);
  nic.output_socket().bind(upper.input_socket(port));
}

void connect(Switch& upper, std::size_t port, Switch& lower) {
  upper.output_socket(port).bind(lower.input_socket(lower.upward_port()));
  lower.output_socket(lower.upward_port()).bind(upper.input_socket(port));
}

}  // namespace

SwitchedNetwork::SwitchedNetwork(const sc_core::sc_module_name& name, Simulation& simulation,
                                 const NetworkSpec& spec, const Endpoints& endpoints)
    : sc_module(name),
      spec_(spec.switched),
      first_host_(static_cast<std::uint32_t>(endpoints.drives.size() + endpoints.others.size())),
      nics_(first_host_ + endpoints.hosts.size()),
      as_neighbours_(nics_.size()) {
  add_nics(simulation, spec, endpoints.hosts, first_host_);
  add_nics(simulation, spec, endpoints.drives, 0, spec_.drive_ports.active);
  add_nics(simulation, spec, endpoints.others, static_cast<std::uint32_t>(endpoints.drives.size()));
  simulation.adding(Equipment::network);
  const std::vector<Branch> plan = plan_topology(spec_, endpoints.groups);
  std::vector<std::size_t> parents(plan.size());
  for (std::size_t place = 0; place < plan.size(); ++place) {
    for (const std::size_t child : plan[place].children) parents[child] = place;
  }
  for (std::size_t place = 0; place + 1 < plan.size(); ++place) {
    add_switch(simulation, plan, place,
               {{branch_name(plan, parents[place]), LinkClass{"uplinks"}, spec_.uplink_cable(),
                 spec_.uplink.count, 0}});
  }
  add_top(simulation, plan);
  add_standby_ports(simulation, endpoints.drives.size());
}

// Each has an idle link, in both directions, and a port of a switch.
void SwitchedNetwork::add_standby_ports(Simulation& simulation, std::size_t drives) {
  const auto ports = static_cast<std::uint32_t>(drives) * spec_.drive_ports.standby;
  if (ports == 0) return;
  standby_ports_ = std::make_unique<EnergyMonitor>(
      simulation, Component::constant_load(
                      leaf_name(*this, "standby_ports"), "standby ports", ports,
                      spec_.link.idle_power + spec_.link.idle_power + spec_.switches.port_power,
                      "network.link.idle_power"));
}

void SwitchedNetwork::add_nics(Simulation& simulation, const NetworkSpec& spec,
                               const std::vector<Endpoint>& endpoints, std::uint32_t first_address,
                               std::uint32_t ports) {
  std::uint32_t address = first_address;
  for (const Endpoint& endpoint : endpoints) {
    CableSpec cable = endpoint.equipment == Equipment::hosts ? spec_.host_cable() : spec_.link;
    if (endpoint.equipment == Equipment::buffers) cable = spec_.buffer_cable();
    nics_[address] = std::make_unique<Nic>(
        endpoint.name.c_str(), simulation.adding(endpoint.equipment), spec, cable, ports, endpoint);
    as_neighbours_[address] = {endpoint.name, link_of(endpoint, false), cable, ports, address + 1};
    ++address;
  }
}

Switch& SwitchedNetwork::add_switch(Simulation& simulation, const std::vector<Branch>& plan,
                                    std::size_t place, const std::vector<Neighbour>& further) {
  const Branch& branch = plan[place];
  const bool is_leaf = branch.children.empty();
  std::vector<Neighbour> neighbours;
  for (std::uint32_t drive = branch.first_drive; is_leaf && drive < branch.end_drive; ++drive) {
    neighbours.push_back(as_neighbours_[drive]);
  }
  for (const std::size_t child : branch.children) {
    neighbours.push_back({branch_name(plan, child), LinkClass{"downlinks"}, spec_.uplink_cable(),
                          spec_.uplink.count, plan[child].end_drive});
  }
  const std::size_t below = neighbours.size();
  neighbours.insert(neighbours.end(), further.begin(), further.end());

  std::optional<Bandwidth> fabric = is_leaf ? spec_.fabric_bandwidth : std::nullopt;
  if (branch.is_router()) fabric = spec_.router_bandwidth;
  Switch& added = switches_.emplace_back(branch_name(plan, place).c_str(), simulation,
                                         branch.is_router() ? spec_.router : spec_.switches,
                                         branch.is_router() ? "router" : "switch",
                                         branch.first_drive, neighbours, fabric);
  for (std::size_t port = 0; port < below; ++port) {
    if (is_leaf) {
      connect(added, port, *nics_[branch.first_drive + port]);
    } else {
      connect(added, port, switches_[branch.children[port]]);
    }
  }
  return added;
}

void SwitchedNetwork::add_top(Simulation& simulation, const std::vector<Branch>& plan) {
  const std::uint32_t drives = plan.back().end_drive;
  Switch& top = add_switch(simulation, plan, plan.size() - 1,
                           {as_neighbours_.begin() + drives, as_neighbours_.end()});
  std::size_t port = top.upward_port() - (nics_.size() - drives);
  for (std::size_t address = drives; address < nics_.size(); ++address)
    connect(top, port++, *nics_[address]);
}

Bytes SwitchedNetwork::host_bytes() const {
  Bytes total;
  for (std::size_t host = first_host_; host < nics_.size(); ++host)
    total += nics_[host]->bytes_moved();
  return total;
}

}  // namespace nearside::net
