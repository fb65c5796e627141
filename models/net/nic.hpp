#pragma once

#include <cstdint>
#include <string>

#include "models/compute/node.hpp"
#include "models/net/network_spec.hpp"
#include "models/net/wire.hpp"

namespace nearside::net {

/// A node's interface to a switched network. It sends messages in chunks, which take turns on its
/// link, and has the node's processor and DRAM work on each chunk that leaves or arrives.
class Nic : public sc_core::sc_module {
 public:
  /// The spec and the endpoint's node must outlive it.
  Nic(const sc_core::sc_module_name& name, Simulation& simulation, const NetworkSpec& spec,
      const CableSpec& cable, std::uint32_t ports, const Endpoint& endpoint);

  /// Takes messages, and responds when the destination has all of one.
  TargetPort message_port;
  /// The far end of the wire that comes from its switch.
  TargetPort input_port;
  InitiatorSocket& output_socket() { return output_.socket(); }

  /// Of the messages that it has sent and received, without framing.
  [[nodiscard]] Bytes bytes_moved() const { return bytes_moved_; }

 private:
  /// A message. Each chunk is prepared while the one before it is on the link, so a message never
  /// has more than one in the link's queue, and several messages take turns.
  struct Departure {
    Nic* nic = nullptr;
    Request* request = nullptr;
    Bytes unsent;
    std::uint64_t chunks_under_way = 0;

    [[nodiscard]] Bytes next_chunk() const;
    [[nodiscard]] bool is_untouched() const;
    void prepare_chunk();
    void send_chunk();
    void chunk_started();
    void chunk_received();
  };

  /// A chunk, which keeps its room in the buffer until the processor has dealt with it.
  struct Arrival {
    Nic* nic = nullptr;
    Request* request = nullptr;
    Cargo cargo;

    void let_in();
    void process();
    void finish();
  };

  void send(Request& request);
  void receive(Request& request);
  void work_on(Bytes chunk, bool opens_message, Callback done);

  Agenda& agenda_;
  const NetworkSpec& spec_;
  Node* node_;
  Bytes chunk_size_;
  Bytes bytes_moved_;
  Wire output_;
  Resource buffer_;
  Pool<Departure> departures_;
  Pool<Arrival> arrivals_;
};

}  // namespace nearside::net
