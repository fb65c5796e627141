#pragma once

#include "platform/sim/protocols.hpp"

// What every block device does with a payload, whoever sent it.
namespace nearside {

/// The request that a payload carries, with its `fields` if it has any.
inline BlockRequest block_request_in(const Payload& payload, const BlockFields* fields) {
  BlockRequest request{payload.is_write() ? Access::write : Access::read, payload.get_address(),
                       size_of(payload), false};
  if (fields != nullptr) {
    request.access = fields->access.value_or(request.access);
    request.forced = fields->forced;
    request.only_drive = fields->only_drive;
    request.options = fields->options;
  }
  return request;
}
inline BlockRequest block_request_in(const Payload& payload) {
  return block_request_in(payload, find_extension<BlockFields>(payload));
}

/// The status with which to refuse the payload, or TLM_OK_RESPONSE if the device can serve the
/// `request` that it carries.
tlm::tlm_response_status judge_block_request(const Payload& payload, const BlockRequest& request,
                                             Bytes capacity, bool has_zones = false);

/// The bytes of a debug read or write that lie within the device.
unsigned debug_length(const Payload& payload, Bytes capacity);

}  // namespace nearside
