#include "models/builder/messenger.hpp"

#include <algorithm>
#include <string>

namespace nearside {
namespace {

constexpr NodeId central_unit{Placement::host, 0};
constexpr Bytes relayed_piece{std::uint64_t{256} << 10U};

}  // namespace

Messenger::Messenger(const sc_core::sc_module_name& name, Simulation& simulation,
                     const SystemSpec& spec)
    : sc_module(name),
      storage_port(simulation, "storage_port"),
      agenda_(simulation.agenda()),
      distribution_(spec.federation.distribution),
      hosts_(spec.host.count),
      drives_(spec.drives.count) {
  for (std::uint32_t index = 0; index < hosts_; ++index) {
    stations_.emplace_back(*this, simulation, "host" + std::to_string(index), true);
  }
  for (std::uint32_t index = 0; index < drives_; ++index) {
    const std::string drive = "drive" + std::to_string(index);
    stations_.emplace_back(*this, simulation, drive, spec.has_drive_nodes());
    if (!spec.has_disks()) into_ssds_.emplace_back(simulation, ("into_" + drive).c_str());
  }
  for (std::uint32_t index = 0; index < spec.buffers.count; ++index) {
    const std::string buffer = "buffer" + std::to_string(index);
    stations_.emplace_back(*this, simulation, buffer, true);
    to_buffer_disks_.emplace_back(simulation, ("disk_of_" + buffer).c_str());
  }
  if (spec.has_array_controller) stations_.emplace_back(*this, simulation, "controller", true);
  if (spec.has_disks() || !spec.coproc.enabled) return;
  for (std::uint32_t index = 0; index < drives_ * spec.ssd.geometry.total_packages(); ++index) {
    from_coprocessors_.emplace_back(simulation, ("from_coproc" + std::to_string(index)).c_str(),
                                    [this](Request& request) { accept(request); });
  }
}

Messenger::Station::Station(Messenger& messenger, Simulation& simulation, const std::string& name,
                            bool has_node)
    : to_network(simulation, ("for_" + name).c_str()) {
  if (!has_node) return;
  from_node.emplace(simulation, ("from_" + name).c_str(),
                    [&messenger](Request& request) { messenger.accept(request); });
}

void Messenger::connect(NodeId element, Node* node, Network& network) {
  Station& own = station(element);
  own.to_network.socket.bind(network.socket_of(element));
  if (!own.from_node) return;
  node->io_port.socket.bind(own.from_node->socket);
  node->send_whole_messages();
}

void Messenger::connect_coprocessor(Node& node) {
  node.io_port.socket.bind(from_coprocessors_.at(node.id().index).socket);
}

NodeId Messenger::element_of(NodeId node) const {
  return node.placement == Placement::coproc ? NodeId{Placement::drive, node.index % drives_}
                                             : node;
}

Messenger::Station& Messenger::station(NodeId element) {
  if (element.placement == Placement::drive) return stations_[std::size_t{hosts_} + element.index];
  return element.placement == Placement::host ? stations_[element.index] : stations_.back();
}

void Messenger::accept(Request& request) {
  Payload& payload = request.payload();
  const Callback done = then<&Request::complete>(&request);
  if (const auto* message = find_extension<MessageFields>(payload)) {
    carry(*message, size_of(payload), done);
    return;
  }
  const NodeId requester = extension<BlockFields>(payload).requester;
  const bool is_buffer = requester.placement == Placement::drive && !is_drive(requester);
  (is_buffer ? to_buffer_disks_[requester.index - drives_] : storage_port).send(payload, done);
}

void Messenger::carry(const MessageFields& message, Bytes size, Callback done) {
  const Path path = path_between(message.from, message.to);
  if (path.length == 1) {
    agenda_.post(done);
  } else if (path.length == 2) {
    send(message, size, done);
  } else {
    Relay& relay = relays_.start({this, path, {size}, size, message.lease, 0, done});
    relay.step();
  }
}

Messenger::Path Messenger::path_between(NodeId from, NodeId to) const {
  Path path{{from}, 1};
  const NodeId first = element_of(from);
  const NodeId last = element_of(to);
  if (first != last) {
    path.go_to(first);
    if (distribution_ == Distribution::partial && is_drive(first) && is_drive(last))
      path.go_to(central_unit);
    path.go_to(last);
  }
  path.go_to(to);
  return path;
}

void Messenger::Path::go_to(NodeId node) {
  if (node != stops[length - 1]) stops[length++] = node;
}

void Messenger::Relay::step() {
  if (undelivered == Bytes()) {
    messenger->relays_.finish(*this, done);
    return;
  }
  // From the far end, so that a piece makes one leg in a step.
  for (std::size_t to = path.length - 1; to > 0; --to) {
    const Bytes piece = std::min(held[to - 1], relayed_piece);
    if (piece == Bytes()) continue;
    held[to - 1] -= piece;
    held[to] += piece;
    if (to == path.length - 1) undelivered -= piece;
    ++legs_left;
    messenger->send({path.stops[to - 1], path.stops[to], undelivered == Bytes() ? lease : nullptr},
                    piece, then<&Relay::leg_ended>(this));
  }
}

void Messenger::Relay::leg_ended() {
  if (--legs_left == 0) step();
}

void Messenger::send(const MessageFields& leg, Bytes size, Callback done) {
  Payload& payload = payloads_.take(tlm::TLM_WRITE_COMMAND, 0, size);
  extension<MessageFields>(payload) = leg;
  const NodeId element = element_of(leg.from);
  InitiatorPort& port =
      element == element_of(leg.to) ? into_ssds_[element.index] : station(element).to_network;
  port.send_and_release(payload, done);
}

}  // namespace nearside
