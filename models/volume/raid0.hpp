#pragma once

#include <cstdint>
#include <deque>

#include "platform/core/stripe_map.hpp"
#include "platform/sim/ports.hpp"
#include "platform/sim/protocols.hpp"

namespace nearside {

/// Stripes block requests over any block devices, and takes no time itself. A read or a write
/// becomes a request for each chunk, a trim one for each member that it touches, and a flush one
/// for every member. Over zoned members, a chunk must be a zone.
class Raid0 : public sc_core::sc_module {
 public:
  /// `member_capacity` is that of the smallest.
  Raid0(const sc_core::sc_module_name& name, Simulation& simulation, StripeMap map,
        Bytes member_capacity);

  TargetPort host_port;
  /// Throws InputError for a member that it does not have.
  InitiatorSocket& member_socket(std::uint32_t member);

  /// Has it fail a write that goes beyond its chunk, as a drive would one that leaves its zone.
  void take_chunks_for_zones() { has_zones_ = true; }

  [[nodiscard]] Bytes capacity() const { return capacity_; }

 private:
  /// A request whose parts are with the members. It fails as the last to fail did.
  struct Whole {
    Request* request = nullptr;
    std::uint64_t parts_left = 0;
  };

  struct Part {
    Raid0* array = nullptr;
    Whole* whole = nullptr;
    Payload* payload = nullptr;

    void finish();
  };

  void accept(Request& request);
  unsigned debug(const Payload& payload);
  void send_chunks(Whole& whole);
  void send_part(Whole& whole, std::uint32_t member, std::uint64_t address, Bytes size,
                 Bytes offset = {});

  StripeMap map_;
  Bytes capacity_;
  Bytes passed_;
  bool has_zones_ = false;
  std::deque<InitiatorPort> member_ports_;
  PayloadPoolWith<BlockFields> payloads_;
  Pool<Whole> wholes_;
  Pool<Part> parts_;
};

}  // namespace nearside
