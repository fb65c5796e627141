#pragma once

#include <deque>
#include <string>

#include "models/net/network.hpp"

namespace nearside::net {

/// Gives every element a link of its own, with a queue in each direction. A message is one packet.
class DividedNetwork : public sc_core::sc_module, public Network {
 public:
  DividedNetwork(const sc_core::sc_module_name& name, Simulation& simulation,
                 const NetworkSpec& spec, const Endpoints& endpoints);

  TargetSocket& socket_of(std::uint32_t address) override { return element(address).port.socket; }
  [[nodiscard]] Bytes host_bytes() const override { return elements_.front().bytes_moved; }

 private:
  struct Element {
    Element(DividedNetwork& network, Simulation& simulation, const Endpoint& endpoint,
            const LinkSpec& link);

    TargetPort port;
    std::unique_ptr<Resource> outgoing;
    std::unique_ptr<Resource> incoming;
    Bandwidth bandwidth;
    Node* node;         ///< Null for a plain disk.
    Bytes bytes_moved;  ///< Without headers.
  };

  /// It joins the receiver's queue as its first byte leaves the sender. Each link is taken for the
  /// time that the packet needs of it, and the packet has crossed when both are done. So neither a
  /// slow link nor a queue at one end holds up the link at the other.
  struct Packet {
    DividedNetwork* network = nullptr;
    Request* request = nullptr;
    Element* sender = nullptr;
    Element* receiver = nullptr;
    int links_left = 0;

    [[nodiscard]] Bytes size_on_link() const;
    void queue();
    void start();
    void leave_sender();
    void link_done();
    void arrive();
    void finish();
  };

  void send(Element& sender, Request& request);
  /// What the element's processor and DRAM do to send a message, or to receive it.
  void work_on(Element& element, const Request& message, Callback done);
  /// The host has the last address.
  Element& element(std::uint64_t address) { return elements_[(address + 1) % elements_.size()]; }

  Agenda& agenda_;
  const NetworkSpec& spec_;
  Cause& latency_;
  std::deque<Element> elements_;  ///< The host, the drives, and any controller.
  Pool<Packet> packets_;
};

}  // namespace nearside::net
