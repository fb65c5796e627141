#pragma once

#include <functional>
#include <list>
#include <memory>
#include <string>
#include <vector>

#include "platform/sim/payload.hpp"
#include "platform/sim/simulation.hpp"
#include "platform/sim/sockets.hpp"

// The one piece that speaks the phases of the TLM-2.0 base protocol, so that models need not.
//
// A TargetPort ends each request as it begins, and an InitiatorPort each response. So where one is
// bound to the other, the four phases come down to a call of the handler and a callback, and are
// made as those. Anything else at either end gets the phases, and the same timing.
namespace nearside {

class InitiatorPort;
class TargetPort;

/// A request that a model is working on. The model ends it exactly once, in one of these ways, and
/// may not touch it or its payload afterwards. The response is a success, unless a target further
/// on has already given the status.
class Request {
 public:
  [[nodiscard]] Payload& payload() const { return *payload_; }
  [[nodiscard]] const Origin& origin() const { return origin_; }

  /// The initiator hears of it from the agenda, so this is safe at any point.
  void complete();
  void refuse(tlm::tlm_response_status status);
  /// The initiator goes on at once and may call the model again, so this is a callback's last act.
  void complete_now();
  /// Early completion: returns the response, for a stage that ends on the same behalf to call.
  [[nodiscard]] Callback complete_later();

 private:
  friend class TargetPort;

  TargetPort* port_ = nullptr;
  Payload* payload_ = nullptr;
  Callback respond_;
  Origin origin_;
  bool owns_payload_ = false;
};

/// Accepts any number of requests at once. Blocking transport waits on the same timing path.
class TargetPort final : public tlm::tlm_fw_transport_if<> {
 public:
  using Handler = std::function<void(Request&)>;

  TargetPort(Simulation& simulation, const char* name, Handler handler);

  TargetSocket socket;
  /// Serves debug transport, in no time, and returns the bytes that it has read or written.
  std::function<unsigned(Payload&)> on_debug;

 private:
  friend class InitiatorPort;
  friend class Request;

  /// A transaction that came through the socket. The model hears of it from the agenda, once any
  /// annotated delay has passed, so neither transport path is called from inside the other.
  struct Visit {
    TargetPort* port = nullptr;
    Payload* payload = nullptr;
    sc_core::sc_event* blocked_caller = nullptr;

    void arrive();
    void respond();
  };
  struct Visits {
    Account account;
    Pool<Visit> jobs;
    // The base protocol allows one response at a time to be between BEGIN_RESP and END_RESP.
    bool may_respond = true;
    Fifo<Payload*> backlog;
  };

  [[gnu::always_inline]] void accept(Payload& payload, Callback respond, bool owns_payload) {
    ++transactions_->in;
    Request& request = requests_.take();
    request.port_ = this;
    request.payload_ = &payload;
    request.respond_ = respond;
    request.origin_ = agenda_.origin();
    request.owns_payload_ = owns_payload;
    handler_(request);
  }
  void receive(Payload& payload, const sc_core::sc_time& delay, sc_core::sc_event* blocked_caller);
  void response_ended(Payload& payload, const sc_core::sc_time& delay);
  void send_backlog();

  tlm::tlm_sync_enum nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  void b_transport(Payload& payload, sc_core::sc_time& delay) override;
  bool get_direct_mem_ptr(Payload& /*payload*/, tlm::tlm_dmi& /*dmi*/) override { return false; }
  unsigned transport_dbg(Payload& payload) override { return on_debug ? on_debug(payload) : 0; }

  Agenda& agenda_;
  Account* transactions_ = nullptr;  ///< Its initiator's, or that of the `visits_`.
  Handler handler_;
  Pool<Request> requests_;
  InitiatorPort* peer_ = nullptr;
  std::unique_ptr<Visits> visits_;
};

/// Between the models, a payload may carry a size and no data, which the base protocol does not
/// allow. So any other target gets a copy that obeys it; see `Errand`.
class InitiatorPort final : public tlm::tlm_bw_transport_if<> {
 public:
  InitiatorPort(Simulation& simulation, const char* name);
  ~InitiatorPort() override;
  InitiatorPort(const InitiatorPort&) = delete;
  InitiatorPort& operator=(const InitiatorPort&) = delete;

  InitiatorSocket socket;
  /// The same for a user to bind. Its target then gets such copies, even if it is a TargetPort.
  InitiatorSocket& public_socket() {
    is_public_ = true;
    return socket;
  }

  /// Sends a payload and calls back after its response, though never from within this call. The
  /// caller keeps its reference.
  [[gnu::always_inline]] void send(Payload& payload, Callback done) {
    dispatch(payload, done, false);
  }
  /// Sends a payload from a pool, giving up the caller's reference. Anything but success in the
  /// response stops the simulation.
  [[gnu::always_inline]] void send_and_release(Payload& payload, Callback done) {
    dispatch(payload, done, true);
  }
  /// Passes a request on, as an interconnect does. The response goes straight to its initiator.
  void forward(Request& request) {
    if (peer_ == nullptr) {
      send_through_socket(request.payload(), then<&Request::complete>(&request), false);
    } else {
      peer_->handler_(request);
    }
  }
  /// Debug transport. Returns the bytes that were read or written.
  unsigned debug(Payload& payload) { return socket->transport_dbg(payload); }

 private:
  friend class Request;

  class Errand;
  class Errands;

  [[gnu::always_inline]] void dispatch(Payload& payload, Callback done, bool owns_payload) {
    if (peer_ == nullptr) {
      send_through_socket(payload, done, owns_payload);
    } else {
      peer_->accept(payload, done, owns_payload);
    }
  }
  /// The first to be sent finds out what the socket is bound to.
  [[gnu::noinline]] void send_through_socket(Payload& payload, Callback done, bool owns_payload);
  void request_ended(const sc_core::sc_time& delay);
  void send_backlog();
  void begin_request(Errand& errand);
  /// Returns what stops the simulation. It is for the agenda to call, and not a foreign process.
  [[gnu::noinline]] Callback failure_of(const Payload& payload);
  [[noreturn]] void throw_failure() const;

  tlm::tlm_sync_enum nb_transport_bw(Payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  void invalidate_direct_mem_ptr(sc_dt::uint64 /*first*/, sc_dt::uint64 /*last*/) override {}

  TargetPort* peer_ = nullptr;
  Agenda& agenda_;
  Account& transactions_;
  bool is_public_ = false;
  std::unique_ptr<Errands> errands_;
  std::string failure_;
};

[[gnu::always_inline]] inline Callback Request::complete_later() {
  Payload& payload = *payload_;
  if (payload.get_response_status() == tlm::TLM_INCOMPLETE_RESPONSE) {
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  } else if (owns_payload_ && !payload.is_response_ok()) {
    return port_->peer_->failure_of(payload);
  }
  ++port_->transactions_->out;
  port_->requests_.give_back(*this);
  if (owns_payload_) payload.release();
  return respond_;
}

/// Ports that a module adds as they are asked for, since SystemC refuses one that stays unbound.
template <class Port>
class AddedPorts {
 public:
  template <class... Arguments>
  Port& add(Simulation& simulation, Arguments... arguments) {
    return all_.emplace_back(sc_core::sc_gen_unique_name("port"), simulation, arguments...).port;
  }

 private:
  /// A port can only be made while a module is.
  struct Holder : sc_core::sc_module {
    template <class... Arguments>
    Holder(const sc_core::sc_module_name& name, Simulation& simulation, Arguments... arguments)
        : sc_module(name), port(simulation, "port", arguments...) {}
    Port port;
  };

  std::list<Holder> all_;
};

}  // namespace nearside
