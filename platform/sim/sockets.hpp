#pragma once

#include <memory>

#include "platform/sim/kernel.hpp"

namespace nearside {

/// A standard socket that also binds to one of any other width, since no timing here depends on
/// that. It does so through a twin of that width, which is bound as the socket of a parent would
/// be.
template <template <unsigned, class, int, sc_core::sc_port_policy> class Standard,
          template <unsigned, class, class> class Base>
class AnyWidthSocket
    : public Standard<32, tlm::tlm_base_protocol_types, 1, sc_core::SC_ONE_OR_MORE_BOUND> {
  using Forward = tlm::tlm_fw_transport_if<>;
  using Backward = tlm::tlm_bw_transport_if<>;
  template <unsigned Width>
  using Socket = Standard<Width, tlm::tlm_base_protocol_types, 1, sc_core::SC_ONE_OR_MORE_BOUND>;

 public:
  explicit AnyWidthSocket(const char* name) : Socket<32>(name) {}

  using Socket<32>::bind;
  template <unsigned Width>
  void bind(tlm::tlm_base_target_socket_b<Width, Forward, Backward>& other) {
    twin<Width>().bind(other);
  }
  template <unsigned Width>
  void bind(tlm::tlm_base_initiator_socket_b<Width, Forward, Backward>& other) {
    twin<Width>().bind(other);
  }
  template <class Other>
  void operator()(Other& other) {
    bind(other);
  }
  /// For the `bind` of the other socket.
  template <unsigned Width>
  operator Base<Width, Forward, Backward>&() {  // NOLINT(google-explicit-constructor)
    return twin<Width>();
  }

  [[nodiscard]] bool is_bound() { return this->get_base_port().bind_count() > 0; }

 private:
  template <unsigned Width>
  struct Twin : sc_core::sc_module {
    explicit Twin(const sc_core::sc_module_name& name) : sc_module(name) {}
    Socket<Width> socket{"socket"};
  };

  template <unsigned Width>
  Socket<Width>& twin() {
    auto made = std::make_unique<Twin<Width>>(sc_core::sc_gen_unique_name("wide_socket"));
    Socket<Width>& socket = made->socket;
    socket.get_base_export().bind(this->get_base_export());
    this->get_base_port().bind(socket.get_base_port());
    twin_ = std::move(made);
    return socket;
  }

  std::unique_ptr<sc_core::sc_module> twin_;
};

using InitiatorSocket = AnyWidthSocket<tlm::tlm_initiator_socket, tlm::tlm_base_initiator_socket_b>;
using TargetSocket = AnyWidthSocket<tlm::tlm_target_socket, tlm::tlm_base_target_socket_b>;

}  // namespace nearside
