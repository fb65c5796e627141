#include "models/disk/disk.hpp"

#include "models/volume/block_protocol.hpp"
#include "platform/core/error.hpp"

namespace nearside {
namespace {

/// A system of SSDs leaves its disk's spec empty.
const DiskSpec& filled_in(const DiskSpec* spec, const char* name) {
  if (spec->layout.heads > 0) return *spec;
  throw InputError(Location::named(name),
                   "the system has no disk; load one that has, such as nearline");
}

}  // namespace

Disk::Disk(const sc_core::sc_module_name& name, Simulation& simulation, const DiskSpec& spec,
           const std::string& label)
    : sc_module(name),
      host_port(simulation, "host_port", [this](Request& request) { accept(request, true); }),
      local_port(simulation, "local_port", [this](Request& request) { accept(request, false); }),
      simulation_(simulation),
      controller_(*this, simulation, filled_in(&spec, this->name()), label) {
  host_port.on_debug = [this](const Payload& payload) {
    return contents_.debug(payload, capacity());
  };
}

// SystemC refuses a socket that is bound to nothing.
void Disk::before_end_of_elaboration() {
  for (TargetPort* port : {&host_port, &local_port}) {
    if (port->socket.is_bound()) continue;
    plugs_.emplace_back(simulation_, sc_core::sc_gen_unique_name("plug")).socket.bind(port->socket);
  }
}

void Disk::accept(Request& request, bool crosses_bus) {
  const Payload& payload = request.payload();
  const auto* fields = find_extension<BlockFields>(payload);
  if (fields == nullptr && find_extension<MessageFields>(payload) != nullptr) {
    controller_.carry_over_bus(request);
    return;
  }
  const BlockRequest block = block_request_in(payload, fields);
  const tlm::tlm_response_status status = judge_block_request(payload, block, capacity());
  if (status != tlm::TLM_OK_RESPONSE) {
    request.refuse(status);
    return;
  }
  contents_.serve(block, payload.get_data_ptr());
  controller_.execute(request, block, crosses_bus);
}

}  // namespace nearside
