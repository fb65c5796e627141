#include "models/volume/block_protocol.hpp"

#include <algorithm>

namespace nearside {

unsigned debug_length(const Payload& payload, Bytes capacity) {
  const Bytes start(payload.get_address());
  if (payload.get_command() == tlm::TLM_IGNORE_COMMAND || start >= capacity) return 0;
  return static_cast<unsigned>(std::min(size_of(payload), capacity - start).value());
}

tlm::tlm_response_status judge_block_request(const Payload& payload, const BlockRequest& request,
                                             Bytes capacity, bool has_zones) {
  if (request.access == Access::flush) return tlm::TLM_OK_RESPONSE;
  if (manages_zone(request.access) || request.options.appends) {
    if (!has_zones) return tlm::TLM_COMMAND_ERROR_RESPONSE;
    if (Bytes(request.address) >= capacity) return tlm::TLM_ADDRESS_ERROR_RESPONSE;
    if (manages_zone(request.access)) return tlm::TLM_OK_RESPONSE;
  }
  if (request.access != Access::trim && !payload.is_read() && !payload.is_write()) {
    return tlm::TLM_COMMAND_ERROR_RESPONSE;
  }
  if (payload.get_byte_enable_ptr() != nullptr) return tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE;
  const unsigned width = payload.get_streaming_width();
  if (request.size == Bytes() || (width != 0 && width < payload.get_data_length())) {
    return tlm::TLM_BURST_ERROR_RESPONSE;
  }
  const Bytes start(request.address);
  if (start > capacity || request.size > capacity - start) return tlm::TLM_ADDRESS_ERROR_RESPONSE;
  return tlm::TLM_OK_RESPONSE;
}

}  // namespace nearside
