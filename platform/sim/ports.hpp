#pragma once

#include <functional>
#include <string>

#include "platform/sim/payload.hpp"
#include "platform/sim/simulation.hpp"

// The one piece that speaks the phases of the TLM-2.0 base protocol, so that models need not.
// Models hear of requests and responses through the agenda, once any annotated delay has passed,
// and so never call one transport path from inside the other.
// A port that finds one of these at the other end makes the same calls by that type from then on,
// which lets the compiler see through them.
namespace nearside {

class TargetPort;

class InitiatorPort final : public tlm::tlm_bw_transport_if<> {
 public:
  InitiatorPort(Simulation& simulation, const char* name);

  tlm::tlm_initiator_socket<> socket;

  /// Sends a payload and calls back after its response. The caller keeps its reference.
  void send(Payload& payload, Callback done);
  /// Sends a payload from a pool, giving up the caller's reference. Anything but success in the
  /// response stops the simulation.
  void send_and_release(Payload& payload, Callback done);

 private:
  friend class TargetPort;

  struct Exchange {
    Callback done;
    bool owns_payload = false;
    Exchange* outer = nullptr;  ///< The same payload's exchange at the hop before this one.
  };

  /// The extension by which a response finds its exchange.
  struct InFlight {
    Exchange* exchange = nullptr;
  };

  void begin_exchange(Payload& payload, Callback done, bool owns_payload);
  void begin_request(Payload& payload);
  template <class Target>
  void request_from(Target& target, Payload& payload);
  [[gnu::noinline]] void request_through_socket(Payload& payload);
  void request_ended(const sc_core::sc_time& delay);
  void send_backlog();
  void end_exchange(Payload& payload, Duration delay);
  [[gnu::noinline]] void fail(const Payload& payload, Duration delay);
  [[noreturn]] void throw_failure() const;

  tlm::tlm_sync_enum nb_transport_bw(Payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  void invalidate_direct_mem_ptr(sc_dt::uint64 /*first*/, sc_dt::uint64 /*last*/) override {}

  Agenda& agenda_;
  TargetPort* known_target_ = nullptr;
  Account& transactions_;
  Pool<Exchange> exchanges_;
  // The base protocol allows one request at a time to be between BEGIN_REQ and END_REQ.
  bool may_request_ = true;
  Payload* open_request_ = nullptr;
  Fifo<Payload*> backlog_;
  std::string failure_;
};

/// A request that a model is working on. The model calls `complete` or `refuse` exactly once.
class Request {
 public:
  [[nodiscard]] Payload& payload() const { return *payload_; }

  /// Responds with success, unless a target further on has already given the status.
  void complete();
  void refuse(tlm::tlm_response_status status);

 private:
  friend class TargetPort;

  void arrive();

  TargetPort* port_ = nullptr;
  Payload* payload_ = nullptr;
  sc_core::sc_event* blocked_caller_ = nullptr;
};

/// Accepts any number of requests at once. Blocking transport waits on the same timing path.
class TargetPort final : public tlm::tlm_fw_transport_if<> {
 public:
  using Handler = std::function<void(Request&)>;

  TargetPort(Simulation& simulation, const char* name, Handler handler);

  tlm::tlm_target_socket<> socket;

 private:
  friend class InitiatorPort;
  friend class Request;

  Request& accept(Payload& payload, const sc_core::sc_time& delay);
  void respond(Request& request);
  void begin_response(Payload& payload);
  template <class Initiator>
  void respond_to(Initiator& initiator, Payload& payload);
  [[gnu::noinline]] void respond_through_socket(Payload& payload);
  void response_ended(Payload& payload, const sc_core::sc_time& delay);
  void send_backlog();

  tlm::tlm_sync_enum nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  void b_transport(Payload& payload, sc_core::sc_time& delay) override;
  bool get_direct_mem_ptr(Payload& /*payload*/, tlm::tlm_dmi& /*dmi*/) override { return false; }
  unsigned transport_dbg(Payload& /*payload*/) override { return 0; }

  Agenda& agenda_;
  InitiatorPort* known_initiator_ = nullptr;
  Handler handler_;
  Pool<Request> requests_;
  // The base protocol allows one response at a time to be between BEGIN_RESP and END_RESP.
  bool may_respond_ = true;
  Fifo<Payload*> backlog_;
};

}  // namespace nearside
