#pragma once

#include "platform/api/key_value.hpp"

// What requests and replies take on the wire: a frame's header, a message, and then the value.
namespace nearside::kv {

/// The message alone, which is what a server limits.
Bytes message_size(const Request& request);
Bytes message_size(const Reply& reply);

/// What SHA-1 digests for the HMAC of a message, which does not cover the value.
std::uint64_t hmac_blocks(Bytes message);

Bytes wire_size(const Request& request);
Bytes wire_size(Command command, const Reply& reply);
/// Of each half of the exchange that opens a connection.
Bytes greeting_size();

}  // namespace nearside::kv
