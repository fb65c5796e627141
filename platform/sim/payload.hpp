#pragma once

#include <cstdint>
#include <memory>

#include "platform/sim/kernel.hpp"
#include "platform/sim/pool.hpp"

namespace nearside {

using Payload = tlm::tlm_generic_payload;

/// Makes a plain, copyable struct into a TLM extension.
template <class Fields>
class Extension : public tlm::tlm_extension<Extension<Fields>>, public Fields {
 public:
  [[nodiscard]] tlm::tlm_extension_base* clone() const override { return new Extension(*this); }
  void copy_from(const tlm::tlm_extension_base& other) override {
    static_cast<Fields&>(*this) = static_cast<const Extension&>(other);
  }
};

/// The payload's extension with these fields, or null.
template <class Fields>
Fields* find_extension(const Payload& payload) {
  return payload.get_extension<Extension<Fields>>();
}

/// The same, added if it is missing. It stays with the payload, which frees it.
template <class Fields>
Fields& extension(Payload& payload) {
  if (auto* fields = find_extension<Fields>(payload)) return *fields;
  auto* added = new Extension<Fields>();
  payload.set_extension(added);
  return *added;
}

inline Bytes size_of(const Payload& payload) {
  return Bytes(payload.get_data_length());
}

/// Makes it a new request that carries a size and no data.
inline void renew(Payload& payload, tlm::tlm_command command, std::uint64_t address, Bytes size) {
  const auto length = static_cast<unsigned>(size.value());
  payload.set_command(command);
  payload.set_address(address);
  payload.set_data_ptr(nullptr);
  payload.set_data_length(length);
  payload.set_streaming_width(length);
  payload.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
  payload.set_dmi_allowed(false);
}

/// A payload that always has one extension, and so need not look for it.
template <class Fields>
struct PayloadWith : Payload {
  using Payload::Payload;

  Fields& fields = extension<Fields>(*this);
};

/// The TLM memory manager. A payload keeps its extensions between uses, so keep one pool for
/// each protocol.
template <class Pooled>
class BasicPayloadPool final : public tlm::tlm_mm_interface {
 public:
  /// See `renew`. The caller holds the one reference to it.
  Pooled& take(tlm::tlm_command command, std::uint64_t address, Bytes size) {
    Pooled& payload = payloads_.take(this);
    renew(payload, command, address, size);
    payload.acquire();
    return payload;
  }

  void free(Payload* payload) override { payloads_.give_back(static_cast<Pooled&>(*payload)); }

 private:
  Pool<Pooled> payloads_;
};
using PayloadPool = BasicPayloadPool<Payload>;
template <class Fields>
using PayloadPoolWith = BasicPayloadPool<PayloadWith<Fields>>;

}  // namespace nearside
