#include "apps/software/kv/server/messages.hpp"

namespace nearside::kv {
namespace {

constexpr Bytes frame_header{9};
/// An identity, its HMAC, and a header with the command, a sequence number and the status.
constexpr Bytes envelope{64};
/// A field's number and length, or a field that is only a small number.
constexpr Bytes field_header{4};

/// An empty field is left out.
Bytes field(Bytes size) {
  return size == Bytes() ? size : field_header + size;
}

Bytes text_field(std::string_view text) {
  return field(Bytes(text.size()));
}

Bytes field(const std::optional<Key>& key) {
  return key ? field(key->size()) : Bytes();
}

Bytes fields(const Key& key, const Value& value) {
  return field(key.size()) + text_field(value.version()) + text_field(value.tag());
}

Bytes fields(const std::vector<Key>& keys) {
  Bytes total;
  for (const Key& key : keys) total += field_header + key.size();
  return total;
}

Bytes fields(const std::vector<AccessList>& lists) {
  Bytes total;
  for (const AccessList& list : lists) {
    total += field(Bytes(sizeof list.identity));
    for (const Scope& scope : list.scopes)
      total += (field_header * (1 + scope.permissions.size())) + text_field(scope.bytes);
  }
  return total;
}

Bytes body_size(const Request& request) {
  switch (request.command) {
    case Command::put:
      return fields(request.key, request.value) + text_field(request.stored_version);
    case Command::remove:
      return field(request.key.size()) + text_field(request.stored_version);
    case Command::get:
    case Command::get_next:
    case Command::get_previous:
    case Command::get_metadata:
      return field(request.key.size());
    case Command::get_key_range:
      return field(request.range.first) + field(request.range.last);
    case Command::secure_erase:
    case Command::instant_erase:
      return text_field(request.pin);
    case Command::set_security:
      return text_field(request.pin) + field(Bytes(request.new_pin ? request.new_pin->size() : 0)) +
             fields(request.access_lists);
    case Command::p2p_get:
    case Command::p2p_put:
      return fields(request.keys) + text_field(request.stored_version);
    case Command::flush:
      break;
  }
  return {};
}

}  // namespace

Bytes message_size(const Request& request) {
  return envelope + body_size(request);
}

Bytes message_size(const Reply& reply) {
  return envelope + fields(reply.item.key, reply.item.value) + fields(reply.keys) +
         (field_header * reply.statuses.size());
}

// The inner hash takes the padded key and the message, and the outer one the key and that digest.
std::uint64_t hmac_blocks(Bytes message) {
  constexpr Bytes block{64};
  constexpr Bytes least_padding{9};
  return 1 + units_to_hold(message + least_padding, block) + 2;
}

Bytes wire_size(const Request& request) {
  const Bytes value = request.command == Command::put ? request.value.size : Bytes();
  return frame_header + message_size(request) + value;
}

Bytes wire_size(Command command, const Reply& reply) {
  const Bytes value = returns_value(command) ? reply.item.value.size : Bytes();
  return frame_header + message_size(reply) + value;
}

Bytes greeting_size() {
  return frame_header + envelope;
}

}  // namespace nearside::kv
