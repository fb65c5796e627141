#pragma once

#include <tlm_utils/simple_initiator_socket.h>

#include <cstdint>
#include <stdexcept>

namespace example {

/// A stock TLM-2.0 initiator, which knows nothing of Nearside.
struct Master : sc_core::sc_module {
  explicit Master(const sc_core::sc_module_name& name) : sc_module(name) {}

  tlm_utils::simple_initiator_socket<Master> socket{"socket"};

  /// Waits until the target is done, so it must be called from a thread.
  void transport(tlm::tlm_command command, std::uint64_t address, unsigned char* data,
                 unsigned size) {
    tlm::tlm_generic_payload payload;
    payload.set_command(command);
    payload.set_address(address);
    payload.set_data_ptr(data);
    payload.set_data_length(size);
    payload.set_streaming_width(size);
    sc_core::sc_time delay;
    socket->b_transport(payload, delay);
    sc_core::wait(delay);
    if (!payload.is_response_ok()) throw std::runtime_error(payload.get_response_string());
  }
};

}  // namespace example
