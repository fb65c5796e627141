#include "models/memory/dram.hpp"

#include <utility>

namespace nearside {

Dram::Dram(const sc_core::sc_module_name& name, Simulation& simulation, const DramSpec& spec,
           std::string group)
    : sc_module(name),
      simulation_(simulation),
      timer_(spec.bandwidth),
      array_(simulation,
             Component::with_one_activity(
                 this->name(), std::move(group), 1, spec.static_power,
                 {"access", spec.static_power + spec.dynamic_power, spec.prefix + "dynamic_power"},
                 spec.prefix + "static_power", spec.prefix + "bandwidth")) {}

TargetSocket& Dram::add_socket() {
  return ports_.add(simulation_, [this](Request& request) { access(request); }).socket;
}

inline void Dram::access(Request& request) {
  const Bytes size = size_of(request.payload());
  sharers_.note(request.origin());
  array_.use(timer_.time_for(size), size, request.complete_later());
}

}  // namespace nearside
