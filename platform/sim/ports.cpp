#include "platform/sim/ports.hpp"

#include <string>
#include <utility>

#include "platform/core/error.hpp"
#include "platform/sim/protocols.hpp"

namespace nearside {

/// A payload's copy, while it is with a target that is not one of the models. It has a memory
/// manager, and shares the data and the extensions. In place of missing data, a request to
/// storage gets zeros. Traffic to memory names no address, so it goes as TLM_IGNORE_COMMAND.
class InitiatorPort::Errand : public Payload {
 public:
  Errand(InitiatorPort& port, tlm::tlm_mm_interface* manager) : Payload(manager), port_(port) {}

  void begin(Payload& original, Callback done, bool owns_original);
  /// Its response has begun, and counts after the delay.
  void end(const sc_core::sc_time& delay) {
    const Agenda::ActingFor sender(port_.agenda_, origin_);
    port_.agenda_.after(from_kernel_time(delay), then<&Errand::finish>(this));
  }

 private:
  void finish();

  InitiatorPort& port_;
  Payload* original_ = nullptr;
  Callback done_;
  Origin origin_;
  bool owns_original_ = false;
  std::vector<unsigned char> zeros_;
};

class InitiatorPort::Errands : public tlm::tlm_mm_interface {
 public:
  void free(Payload* payload) override {
    payload->reset();
    jobs.give_back(static_cast<Errand&>(*payload));
  }

  Pool<Errand> jobs;
  // The base protocol allows one request at a time to be between BEGIN_REQ and END_REQ.
  bool may_request = true;
  Payload* open_request = nullptr;
  Fifo<Errand*> backlog;
};

void InitiatorPort::Errand::begin(Payload& original, Callback done, bool owns_original) {
  ++port_.transactions_.in;
  original_ = &original;
  done_ = done;
  origin_ = port_.agenda_.origin();
  owns_original_ = owns_original;
  acquire();
  renew(*this, original.get_command(), original.get_address(), size_of(original));
  set_data_ptr(original.get_data_ptr());
  set_byte_enable_ptr(original.get_byte_enable_ptr());
  set_byte_enable_length(original.get_byte_enable_length());
  if (original.get_streaming_width() > 0) set_streaming_width(original.get_streaming_width());
  for (unsigned index = 0; index < tlm::max_num_extensions(); ++index) {
    if (original.get_extension(index) != nullptr)
      set_extension(index, original.get_extension(index));
  }
  if (get_data_ptr() != nullptr || get_command() == tlm::TLM_IGNORE_COMMAND) return;
  zeros_.assign(get_data_length(), 0);
  set_data_ptr(zeros_.data());
  if (find_extension<BlockFields>(*this) == nullptr) set_command(tlm::TLM_IGNORE_COMMAND);
}

void InitiatorPort::Errand::finish() {
  ++port_.transactions_.out;
  // What was only there to be timed cannot fail.
  const bool was_ignored = get_command() != original_->get_command();
  original_->set_response_status(was_ignored ? tlm::TLM_OK_RESPONSE : get_response_status());
  for (unsigned index = 0; index < tlm::max_num_extensions(); ++index) {
    if (get_extension(index) == original_->get_extension(index)) set_extension(index, nullptr);
  }
  const bool fails = owns_original_ && !original_->is_response_ok();
  const Callback done = fails ? port_.failure_of(*original_) : done_;
  if (owns_original_) original_->release();
  release();
  done();
}

InitiatorPort::InitiatorPort(Simulation& simulation, const char* name)
    : socket(name),
      agenda_(simulation.agenda()),
      transactions_(simulation.open_account(std::string("transactions of ") + socket.name())) {
  socket.bind(*this);
}

InitiatorPort::~InitiatorPort() = default;

void InitiatorPort::send_through_socket(Payload& payload, Callback done, bool owns_payload) {
  if (!is_public_ && !errands_) peer_ = dynamic_cast<TargetPort*>(socket[0]);
  if (peer_ != nullptr) {
    peer_->peer_ = this;
    peer_->transactions_ = &transactions_;
    peer_->accept(payload, done, owns_payload);
    return;
  }
  if (!errands_) errands_ = std::make_unique<Errands>();
  Errand& errand = errands_->jobs.take(*this, errands_.get());
  errand.begin(payload, done, owns_payload);
  errands_->backlog.push_back(&errand);
  if (errands_->may_request) send_backlog();
}

void InitiatorPort::send_backlog() {
  Errands& errands = *errands_;
  errands.may_request = true;
  while (errands.may_request && !errands.backlog.empty())
    begin_request(*errands.backlog.take_front());
}

void InitiatorPort::begin_request(Errand& errand) {
  tlm::tlm_phase phase = tlm::BEGIN_REQ;
  sc_core::sc_time delay;
  const tlm::tlm_sync_enum reply = socket->nb_transport_fw(errand, phase, delay);
  if (reply == tlm::TLM_ACCEPTED) {
    errands_->may_request = false;
    errands_->open_request = &errand;
    return;
  }
  if (delay.value() != 0) request_ended(delay);
  if (reply == tlm::TLM_UPDATED && phase == tlm::END_REQ) return;
  errand.end(delay);
  if (reply == tlm::TLM_UPDATED) {
    phase = tlm::END_RESP;
    socket->nb_transport_fw(errand, phase, delay);
  }
}

void InitiatorPort::request_ended(const sc_core::sc_time& delay) {
  errands_->may_request = false;
  errands_->open_request = nullptr;
  agenda_.after(from_kernel_time(delay), then<&InitiatorPort::send_backlog>(this));
}

tlm::tlm_sync_enum InitiatorPort::nb_transport_bw(Payload& payload, tlm::tlm_phase& phase,
                                                  sc_core::sc_time& delay) {
  if (phase != tlm::END_REQ && phase != tlm::BEGIN_RESP) return tlm::TLM_ACCEPTED;
  if (&payload == errands_->open_request) request_ended(delay);  // BEGIN_RESP implies END_REQ.
  if (phase == tlm::END_REQ) return tlm::TLM_ACCEPTED;
  static_cast<Errand&>(payload).end(delay);
  return tlm::TLM_COMPLETED;
}

Callback InitiatorPort::failure_of(const Payload& payload) {
  if (failure_.empty()) failure_ = payload.get_response_string();
  return then<&InitiatorPort::throw_failure>(this);
}

void InitiatorPort::throw_failure() const {
  throw SimulationError(std::string("a transaction of ") + socket.name() + " failed with " +
                        failure_);
}

void Request::complete() {
  port_->agenda_.post(complete_later(), origin_);
}

void Request::complete_now() {
  port_->agenda_.act_for(origin_);
  complete_later()();
}

void Request::refuse(tlm::tlm_response_status status) {
  payload_->set_response_status(status);
  complete();
}

TargetPort::TargetPort(Simulation& simulation, const char* name, Handler handler)
    : socket(name), agenda_(simulation.agenda()), handler_(std::move(handler)) {
  socket.bind(*this);
}

void TargetPort::receive(Payload& payload, const sc_core::sc_time& delay,
                         sc_core::sc_event* blocked_caller) {
  if (!visits_) {
    visits_ = std::make_unique<Visits>();
    transactions_ = &visits_->account;
  }
  agenda_.after(from_kernel_time(delay),
                then<&Visit::arrive>(&visits_->jobs.start({this, &payload, blocked_caller})));
}

tlm::tlm_sync_enum TargetPort::nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                               sc_core::sc_time& delay) {
  if (phase == tlm::END_RESP) {
    response_ended(payload, delay);
    return tlm::TLM_COMPLETED;
  }
  if (phase != tlm::BEGIN_REQ) return tlm::TLM_ACCEPTED;
  if (payload.has_mm()) payload.acquire();
  receive(payload, delay, nullptr);
  phase = tlm::END_REQ;
  return tlm::TLM_UPDATED;
}

void TargetPort::b_transport(Payload& payload, sc_core::sc_time& delay) {
  sc_core::sc_event responded;
  receive(payload, delay, &responded);
  sc_core::wait(responded);
  delay = sc_core::SC_ZERO_TIME;
}

void TargetPort::Visit::arrive() {
  port->accept(*payload, then<&Visit::respond>(this), false);
}

void TargetPort::Visit::respond() {
  Visits& visits = *port->visits_;
  visits.jobs.give_back(*this);
  if (blocked_caller != nullptr) {
    blocked_caller->notify();
    return;
  }
  visits.backlog.push_back(payload);
  if (visits.may_respond) port->send_backlog();
}

void TargetPort::send_backlog() {
  Visits& visits = *visits_;
  visits.may_respond = true;
  while (visits.may_respond && !visits.backlog.empty()) {
    Payload& payload = *visits.backlog.take_front();
    tlm::tlm_phase phase = tlm::BEGIN_RESP;
    sc_core::sc_time delay;
    if (socket->nb_transport_bw(payload, phase, delay) == tlm::TLM_ACCEPTED) {
      visits.may_respond = false;
    } else {
      response_ended(payload, delay);
    }
  }
}

void TargetPort::response_ended(Payload& payload, const sc_core::sc_time& delay) {
  if (payload.has_mm()) payload.release();
  if (visits_->may_respond && delay.value() == 0) return;
  visits_->may_respond = false;
  agenda_.after(from_kernel_time(delay), then<&TargetPort::send_backlog>(this));
}

}  // namespace nearside
