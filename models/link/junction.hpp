#pragma once

#include <map>

#include "platform/sim/ports.hpp"
#include "platform/sim/protocols.hpp"

namespace nearside {

/// Where PCIe links meet: the inside of a switch, or the host's root complex. It sends traffic to
/// the window that its address names, if that lies below, and otherwise towards the host's memory.
class Junction : public sc_core::sc_module {
 public:
  /// The `latency` is that of traffic which turns here. Other traffic has it on the uplink.
  Junction(const sc_core::sc_module_name& name, Simulation& simulation, Duration latency)
      : sc_module(name),
        to_host(simulation, "to_host"),
        simulation_(simulation),
        latency_(latency),
        cause_(simulation.cause("", "PCIe switch latency", {"pcie.switch.latency"})) {}

  InitiatorPort to_host;

  /// A new socket for a link below, or for the uplink.
  TargetSocket& add_input(bool is_below = true) {
    const auto accept = [this, is_below](Request& request) { forward(request, is_below); };
    return inputs_.add(simulation_, accept).socket;
  }

  void add_output(const std::vector<Window>& windows, TargetSocket& link) {
    InitiatorPort& port = outputs_.add(simulation_);
    port.socket.bind(link);
    for (const Window window : windows) by_window_[window.number] = &port;
  }

 private:
  struct Turn {
    Junction* junction = nullptr;
    Request* request = nullptr;
    InitiatorPort* output = nullptr;

    void leave() {
      output->forward(*request);
      junction->turns_.give_back(*this);
    }
  };

  void forward(Request& request, bool is_from_below) {
    const auto below = by_window_.find(Window::at(request.payload().get_address()).number);
    if (below == by_window_.end()) {
      to_host.forward(request);
      return;
    }
    simulation_.agenda().after(is_from_below ? latency_ : Duration(), cause_,
                               then<&Turn::leave>(&turns_.start({this, &request, below->second})));
  }

  Simulation& simulation_;
  Duration latency_;
  Cause& cause_;
  AddedPorts<TargetPort> inputs_;
  AddedPorts<InitiatorPort> outputs_;
  std::map<std::uint32_t, InitiatorPort*> by_window_;
  Pool<Turn> turns_;
};

}  // namespace nearside
