// The ports against the sockets of the TLM-2.0 library, which use the phases in other ways.

#include "platform/sim/ports.hpp"

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include "tests/support/support.hpp"

namespace nearside::test {
namespace {

using Times = std::vector<std::uint64_t>;

/// Has only blocking transport; its socket turns that into phases, one request at a time.
struct BlockingTarget : sc_core::sc_module {
  tlm_utils::simple_target_socket<BlockingTarget> socket{"socket"};
  int served = 0;

  explicit BlockingTarget(const sc_core::sc_module_name& name) : sc_module(name) {
    socket.register_b_transport(this, &BlockingTarget::serve);
  }
  void serve(Payload& payload, sc_core::sc_time& delay) {
    ++served;
    delay += to_kernel_time(Duration(100));
    payload.set_response_status(payload.get_address() == 0 ? tlm::TLM_OK_RESPONSE
                                                           : tlm::TLM_ADDRESS_ERROR_RESPONSE);
  }
};

/// Ends each request 7 ps after it begins, and responds with an annotated delay.
struct SlowTarget : sc_core::sc_module {
  tlm_utils::simple_target_socket<SlowTarget> socket{"socket"};
  Times requests;

  explicit SlowTarget(const sc_core::sc_module_name& name) : sc_module(name) {
    socket.register_nb_transport_fw(this, &SlowTarget::forward);
  }
  tlm::tlm_sync_enum forward(Payload& payload, tlm::tlm_phase& phase, sc_core::sc_time& delay) {
    if (phase == tlm::END_RESP) return tlm::TLM_COMPLETED;
    requests.push_back(sc_core::sc_time_stamp().value());
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
    phase = tlm::BEGIN_RESP;
    delay = to_kernel_time(Duration(7));
    return tlm::TLM_UPDATED;
  }
};

struct Sender : sc_core::sc_module {
  InitiatorPort port;
  PayloadPool pool;
  std::array<unsigned char, 4> word{};
  Times completions;

  Sender(const sc_core::sc_module_name& name, Simulation& simulation, std::uint64_t address)
      : sc_module(name), port(simulation, "port"), address_(address) {
    simulation.agenda().post(then<&Sender::send_three>(this));
  }
  void send_three() {
    for (int i = 0; i < 3; ++i) {
      Payload& payload = pool.take(tlm::TLM_READ_COMMAND, address_, Bytes(word.size()));
      payload.set_data_ptr(word.data());
      port.send_and_release(payload, then<&Sender::done>(this));
    }
  }
  void done() { completions.push_back(sc_core::sc_time_stamp().value()); }

 private:
  std::uint64_t address_;
};

/// Takes 50 ps to accept each response.
struct SlowInitiator : sc_core::sc_module {
  tlm_utils::simple_initiator_socket<SlowInitiator> socket{"socket"};
  PayloadPool pool;
  Times responses;

  explicit SlowInitiator(const sc_core::sc_module_name& name) : sc_module(name) {
    socket.register_nb_transport_bw(this, &SlowInitiator::backward);
    sc_core::sc_spawn([this] {
      for (int i = 0; i < 3; ++i)
        call(pool.take(tlm::TLM_READ_COMMAND, 0, Bytes(4)), tlm::BEGIN_REQ);
    });
  }
  void call(Payload& payload, tlm::tlm_phase phase) {
    sc_core::sc_time delay;
    socket->nb_transport_fw(payload, phase, delay);
  }
  tlm::tlm_sync_enum backward(Payload& payload, tlm::tlm_phase& /*phase*/,
                              sc_core::sc_time& /*delay*/) {
    responses.push_back(sc_core::sc_time_stamp().value());
    sc_core::sc_spawn([this, &payload] {
      sc_core::wait(to_kernel_time(Duration(50)));
      call(payload, tlm::END_RESP);
    });
    return tlm::TLM_ACCEPTED;
  }
};

struct Responder : sc_core::sc_module {
  TargetPort port;

  Responder(const sc_core::sc_module_name& name, Simulation& simulation)
      : sc_module(name), port(simulation, "port", [&simulation](Request& request) {
          simulation.agenda().after(Duration(10), then<&Request::complete>(&request));
        }) {}
};

}  // namespace

TEST_CASE("ports: an initiator works with a stock blocking target") {
  Simulation simulation;
  Sender sender("sender", simulation, 0);
  BlockingTarget target("target");
  sender.port.socket.bind(target.socket);
  simulation.run();
  simulation.check_books();
  CHECK(target.served == 3);
  CHECK(sender.completions == Times{100, 200, 300});
}

TEST_CASE("ports: an error response stops the run") {
  Simulation simulation;
  Sender sender("sender", simulation, 1);
  BlockingTarget target("target");
  sender.port.socket.bind(target.socket);
  CHECK_THROWS_WITH(simulation.run(), Contains("sender.port") && Contains("ADDRESS_ERROR"));
}

TEST_CASE("ports: a request waits for the end of the one before") {
  Simulation simulation;
  Sender sender("sender", simulation, 0);
  SlowTarget target("target");
  sender.port.socket.bind(target.socket);
  simulation.run();
  CHECK(target.requests == Times{0, 7, 14});
  CHECK(sender.completions == Times{7, 14, 21});
}

TEST_CASE("ports: a response waits for the end of the one before") {
  Simulation simulation;
  SlowInitiator initiator("initiator");
  Responder responder("responder", simulation);
  initiator.socket.bind(responder.port.socket);
  simulation.run();
  CHECK(initiator.responses == Times{10, 60, 110});
}

}  // namespace nearside::test
