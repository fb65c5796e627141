#pragma once

#include <map>
#include <string>
#include <vector>

#include "platform/sim/kernel.hpp"

namespace nearside::test {

/// Sits between two sockets, passes every call on, and lists each break of TLM-2.0's base protocol
/// (IEEE 1666-2011, clauses 14 and 15.2).
template <unsigned Width = 32>
class ProtocolMonitor : public sc_core::sc_module,
                        public tlm::tlm_fw_transport_if<>,
                        public tlm::tlm_bw_transport_if<> {
 public:
  using Transaction = tlm::tlm_generic_payload;

  explicit ProtocolMonitor(const sc_core::sc_module_name& name) : sc_module(name) {
    in.bind(*this);
    out.bind(*this);
  }

  tlm::tlm_target_socket<Width> in{"in"};
  tlm::tlm_initiator_socket<Width> out{"out"};
  std::vector<std::string> faults;
  int finished = 0;

  [[nodiscard]] bool is_idle() const { return open_.empty(); }

  tlm::tlm_sync_enum nb_transport_fw(Transaction& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override {
    require(phase == tlm::BEGIN_REQ || phase == tlm::END_RESP,
            "a phase of the target goes forward");
    if (phase == tlm::BEGIN_REQ) {
      require(payload.has_mm() && payload.get_ref_count() > 0,
              "no memory manager holds the payload");
      require(requesting_ == nullptr, "a request begins before the last has ended");
      begin(payload);
      requesting_ = &payload;
    }
    const tlm::tlm_phase sent = phase;
    enter(payload, phase, delay);
    const tlm::tlm_sync_enum reply = out->nb_transport_fw(payload, phase, delay);
    if (sent != tlm::END_RESP) returned(payload, reply, phase, delay);
    return reply;
  }

  tlm::tlm_sync_enum nb_transport_bw(Transaction& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override {
    require(phase == tlm::END_REQ || phase == tlm::BEGIN_RESP,
            "a phase of the initiator goes back");
    enter(payload, phase, delay);
    const tlm::tlm_sync_enum reply = in->nb_transport_bw(payload, phase, delay);
    returned(payload, reply, phase, delay);
    return reply;
  }

  void b_transport(Transaction& payload, sc_core::sc_time& delay) override {
    begin(payload);
    const std::vector<tlm::tlm_extension_base*> before = extensions_of(payload);
    out->b_transport(payload, delay);
    check_response(payload);
    require(extensions_of(payload) == before, "an extension is left on the caller's payload");
    close(payload);
  }

  unsigned transport_dbg(Transaction& payload) override {
    const sc_dt::uint64 deltas = sc_core::sc_delta_count();
    const unsigned bytes = out->transport_dbg(payload);
    require(bytes <= payload.get_data_length(), "debug transport moves too much");
    require(deltas == sc_core::sc_delta_count(), "debug transport waits");
    return bytes;
  }

  bool get_direct_mem_ptr(Transaction& payload, tlm::tlm_dmi& dmi) override {
    return out->get_direct_mem_ptr(payload, dmi);
  }
  void invalidate_direct_mem_ptr(sc_dt::uint64 first, sc_dt::uint64 last) override {
    in->invalidate_direct_mem_ptr(first, last);
  }

 private:
  struct State {
    tlm::tlm_command command = tlm::TLM_IGNORE_COMMAND;
    unsigned char* data = nullptr;
    unsigned length = 0;
    std::vector<unsigned char> written;
    unsigned phase = tlm::UNINITIALIZED_PHASE;
    sc_core::sc_time time;
  };

  void require(bool holds, const char* fault) {
    if (!holds) faults.emplace_back(fault);
  }

  static std::vector<tlm::tlm_extension_base*> extensions_of(const Transaction& payload) {
    std::vector<tlm::tlm_extension_base*> all(tlm::max_num_extensions());
    for (unsigned index = 0; index < all.size(); ++index) all[index] = payload.get_extension(index);
    return all;
  }

  void begin(const Transaction& payload) {
    require(open_.count(&payload) == 0, "a payload is sent again before it is done");
    require(payload.get_response_status() == tlm::TLM_INCOMPLETE_RESPONSE, "the status is stale");
    require(!payload.is_dmi_allowed(), "dmi_allowed is stale");
    State& state = state_of(payload) = {payload.get_command(),     payload.get_data_ptr(),
                                        payload.get_data_length(), {},
                                        tlm::UNINITIALIZED_PHASE,  {}};
    if (state.command == tlm::TLM_IGNORE_COMMAND) return;
    require(state.data != nullptr && state.length > 0, "a read or a write has no data");
    require(payload.get_streaming_width() > 0, "the streaming width is 0");
    if (payload.is_write() && state.data != nullptr)
      state.written.assign(state.data, state.data + state.length);
  }

  State& state_of(const Transaction& payload) { return open_.try_emplace(&payload).first->second; }

  void check_response(const Transaction& payload) {
    const State& state = state_of(payload);
    require(payload.get_response_status() != tlm::TLM_INCOMPLETE_RESPONSE,
            "a response has no status");
    require(payload.get_command() == state.command && payload.get_data_ptr() == state.data &&
                payload.get_data_length() == state.length,
            "the target has changed the request");
    require(std::equal(state.written.begin(), state.written.end(), state.data),
            "the target has changed a write's data");
  }

  void enter(const Transaction& payload, unsigned phase, const sc_core::sc_time& delay) {
    State& state = state_of(payload);
    require(phase > state.phase, "the phases are out of order");
    require(phase != tlm::END_RESP || state.phase == tlm::BEGIN_RESP,
            "a response ends before it begins");
    require(sc_core::sc_time_stamp() + delay >= state.time,
            "a phase comes before the last in time");
    state.phase = phase;
    state.time = sc_core::sc_time_stamp() + delay;
    if (phase != tlm::BEGIN_REQ && requesting_ == &payload) requesting_ = nullptr;
    if (phase == tlm::BEGIN_RESP) {
      require(responding_ == nullptr, "a response begins before the last has ended");
      responding_ = &payload;
      check_response(payload);
    }
    if (phase == tlm::END_RESP) close(payload);
  }

  void returned(const Transaction& payload, tlm::tlm_sync_enum reply, unsigned phase,
                const sc_core::sc_time& delay) {
    if (reply == tlm::TLM_UPDATED) enter(payload, phase, delay);
    if (reply != tlm::TLM_COMPLETED) return;
    if (responding_ != &payload) check_response(payload);
    close(payload);
  }

  void close(const Transaction& payload) {
    if (requesting_ == &payload) requesting_ = nullptr;
    if (responding_ == &payload) responding_ = nullptr;
    open_.erase(&payload);
    ++finished;
  }

  std::map<const Transaction*, State> open_;
  const Transaction* requesting_ = nullptr;
  const Transaction* responding_ = nullptr;
};

}  // namespace nearside::test
