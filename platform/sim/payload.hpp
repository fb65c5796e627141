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

/// The extension by which a response finds its way back through the ports.
struct InFlight {
  struct Exchange;

  Exchange* exchange = nullptr;
  bool is_pooled = false;  ///< If not, the payload is a caller's, and loses this when it is done.
};

/// The TLM memory manager. A payload keeps its extensions between uses, so keep one pool for
/// each protocol.
class PayloadPool : public tlm::tlm_mm_interface {
 public:
  /// A payload that carries a size and no data. The caller holds the one reference to it.
  Payload& take(tlm::tlm_command command, std::uint64_t address, Bytes size) {
    Payload& payload = payloads_.take(this);
    const auto length = static_cast<unsigned>(size.value());
    payload.set_command(command);
    payload.set_address(address);
    payload.set_data_ptr(nullptr);
    payload.set_data_length(length);
    payload.set_streaming_width(length);
    payload.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
    payload.set_dmi_allowed(false);
    payload.acquire();
    return payload;
  }

  void free(Payload* payload) override {
    payload->reset();
    payloads_.give_back(static_cast<Pooled&>(*payload));
  }

 private:
  struct Pooled : Payload {
    explicit Pooled(tlm::tlm_mm_interface* manager) : Payload(manager) {
      extension<InFlight>(*this).is_pooled = true;
    }
  };

  Pool<Pooled> payloads_;
};

}  // namespace nearside
