#pragma once

#include <deque>
#include <string>

#include "platform/sim/ports.hpp"

namespace nearside {

/// Lets several initiators share one target, at no cost.
class Junction : public sc_core::sc_module {
 public:
  Junction(const sc_core::sc_module_name& name, Simulation& simulation, std::size_t inputs)
      : sc_module(name), output(simulation, "output") {
    for (std::size_t index = 0; index < inputs; ++index) {
      inputs_.emplace_back(simulation, ("input" + std::to_string(index)).c_str(),
                           [this](Request& request) {
                             output.send(request.payload(), then<&Request::complete>(&request));
                           });
    }
  }

  InitiatorPort output;
  tlm::tlm_target_socket<>& input(std::size_t index) { return inputs_.at(index).socket; }

 private:
  std::deque<TargetPort> inputs_;
};

}  // namespace nearside
