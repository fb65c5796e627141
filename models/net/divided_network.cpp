#include "models/net/divided_network.hpp"

#include "models/link/link_component.hpp"

namespace nearside::net {

DividedNetwork::DividedNetwork(const sc_core::sc_module_name& name, Simulation& simulation,
                               const NetworkSpec& spec, const Endpoints& endpoints)
    : sc_module(name),
      agenda_(simulation.agenda()),
      spec_(spec),
      latency_(simulation.cause("", "network latency", {"network.latency"})) {
  const std::size_t count = endpoints.drives.size() + (endpoints.controller == nullptr ? 1 : 2);
  const auto add = [&](NodeId id, const std::string& leaf, const char* kind, Node* node) {
    const Equipment owner = id.placement == Placement::host ? Equipment::hosts : Equipment::drives;
    elements_.emplace_back(*this, simulation.adding(owner), leaf, kind,
                           spec.divided.link_of(id, count), node);
  };
  add(endpoints.hosts.front()->id(), "host", "the host", endpoints.hosts.front());
  for (std::uint32_t index = 0; index < endpoints.drives.size(); ++index) {
    add({Placement::drive, index}, "drive" + std::to_string(index), "drives",
        endpoints.drives[index]);
  }
  if (endpoints.controller != nullptr) {
    add(endpoints.controller->id(), "controller", "the controller", endpoints.controller);
  }
}

DividedNetwork::Element::Element(DividedNetwork& network, Simulation& simulation,
                                 const std::string& name, const std::string& kind,
                                 const LinkSpec& link, Node* its_node)
    : port(simulation, (name + "_port").c_str(),
           [&network](Request& request) { network.send(request); }),
      outgoing(simulation,
               link_component(leaf_name(network, "from_" + name), "links from " + kind, link)),
      incoming(simulation.adding(Equipment::network),
               link_component(leaf_name(network, "to_" + name), "links to " + kind, link)),
      bandwidth(link.bandwidth),
      node(its_node) {}

DividedNetwork::Element& DividedNetwork::element(NodeId id) {
  if (id.placement == Placement::drive) return elements_.at(1 + std::size_t{id.index});
  return id.placement == Placement::host ? elements_.front() : elements_.back();
}

void DividedNetwork::work_on(Element& element, const Request& message, Callback done) {
  const Bytes size = size_of(message.payload());
  element.bytes_moved += size;
  if (element.node == nullptr) {
    agenda_.post(done);
  } else {
    element.node->serve_network(spec_.nic.cycles_per_message, spec_.nic.cycles_for_bytes(size),
                                spec_.nic.memory_traffic(size), done);
  }
}

void DividedNetwork::send(Request& request) {
  const MessageFields& message = *find_extension<MessageFields>(request.payload());
  Packet& packet =
      packets_.start({this, &request, &element(message.from), &element(message.to), 2});
  work_on(*packet.sender, request, then<&Packet::queue>(&packet));
}

Bytes DividedNetwork::Packet::size_on_link() const {
  return size_of(request->payload()) + network->spec_.divided.header_size;
}

void DividedNetwork::Packet::queue() {
  sender->outgoing.acquire(then<&Packet::start>(this));
}

void DividedNetwork::Packet::start() {
  const Bytes size = size_on_link();
  sender->outgoing.begin();
  network->agenda_.after(size / sender->bandwidth, sender->outgoing.cause(),
                         then<&Packet::leave_sender>(this));
  receiver->incoming.use(size / receiver->bandwidth, size, then<&Packet::link_done>(this));
}

void DividedNetwork::Packet::leave_sender() {
  sender->outgoing.end(UnitState::first_activity, size_on_link());
  sender->outgoing.release();
  link_done();
}

void DividedNetwork::Packet::link_done() {
  if (--links_left > 0) return;
  network->agenda_.after(network->spec_.divided.latency, network->latency_,
                         then<&Packet::arrive>(this));
}

void DividedNetwork::Packet::arrive() {
  network->work_on(*receiver, *request, then<&Packet::finish>(this));
}

void DividedNetwork::Packet::finish() {
  network->packets_.finish(*this, then<&Request::complete>(request));
}

}  // namespace nearside::net
