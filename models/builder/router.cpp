#include "models/builder/router.hpp"

#include <algorithm>

#include "models/volume/block_protocol.hpp"

namespace nearside {
namespace {

constexpr NodeId first_host{Placement::host, 0};
constexpr Bytes relayed_piece{std::uint64_t{256} << 10U};
constexpr Bytes memory_page{4096};

/// Of two stations on PCIe, whether the receiver fetches the data. Otherwise the sender stores it.
bool receiver_fetches(const Station& from, const Station& to) {
  return from.device == nullptr || (to.is_drive && !from.is_drive);
}

bool are_peers(const Station& from, const Station& to) {
  const Station& passive = receiver_fetches(from, to) ? from : to;
  return from.branch != nullptr && to.branch != nullptr && passive.window.number != 0 &&
         from.branch->is_peer_of(*to.branch);
}

/// What of a request does not lie on the station's own drive.
Bytes lying_elsewhere(const BlockRequest& block, const Station& own) {
  if (block.access != Access::read && block.access != Access::write) return {};
  if (!own.is_drive) return block.size;
  const std::uint32_t drive = own.id.index;
  if (block.only_drive) return *block.only_drive == drive ? Bytes() : block.size;
  const StripeMap& map = own.volume->stripes;
  const Bytes here(map.address_in(drive, block.address + block.size.value()) -
                   map.address_in(drive, block.address));
  return here == block.size || own.volume->serves_parts ? block.size - here : block.size;
}

}  // namespace

void Router::centralise(Bytes memory) {
  const std::uint64_t pages =
      std::clamp<std::uint64_t>(memory.value() / memory_page.value(), 1, 1U << 30U);
  relay_buffer_ = std::make_unique<Resource>(
      simulation_, Component::buffer("host_relay", "host's relay memory",
                                     static_cast<std::uint32_t>(pages), "host.dram.capacity"));
}

std::uint32_t Router::room_for(Bytes piece) const {
  return std::min(static_cast<std::uint32_t>(units_to_hold(piece, memory_page)),
                  relay_buffer_->units());
}

Station& Router::add(Station station) {
  Station& added = stations_.emplace_back(std::move(station));
  const auto enter = [&](NodeId node) {
    by_node_.resize(std::max<std::size_t>(by_node_.size(), node.placement + 1));
    std::vector<Station*>& all = by_node_[node.placement];
    all.resize(std::max<std::size_t>(all.size(), node.index + 1));
    all[node.index] = &added;
  };
  enter(added.id);
  for (const Node* node : added.nodes) enter(node->id());
  return added;
}

void Router::wire(Network* network, std::vector<VolumePort*> volumes_by_tenant) {
  volumes_ = std::move(volumes_by_tenant);
  const VolumePort* data = station_of(first_host).volume;
  has_one_way_ = network == nullptr &&
                 std::all_of(volumes_.begin(), volumes_.end(),
                             [data](const VolumePort* volume) { return volume == data; }) &&
                 std::all_of(stations_.begin(), stations_.end(), [data](const Station& station) {
                   const bool is_alone = station.is_drive && data->stripes.members == 1 &&
                                         station.branch->spec == nullptr;
                   return station.volume != data || station.id == first_host ||
                          station.nodes.empty() || is_alone;
                 });
  for (Station& station : stations_) wire(station, network);
}

bool Router::is_straight(const Station& station) const {
  return has_one_way_ && station.volume == station_of(first_host).volume;
}

void Router::wire(Station& station, Network* network) {
  if (is_straight(station)) {
    for (Node* node : station.nodes)
      node->io_port.socket.bind(station.device != nullptr ? station.device->add_socket()
                                                          : *station.volume->socket);
    return;
  }
  const auto port_to = [this](TargetSocket& socket) {
    InitiatorPort& port =
        outputs_.emplace_back(simulation_, ("output" + std::to_string(outputs_.size())).c_str());
    port.socket.bind(socket);
    return &port;
  };
  if (station.volume->port == nullptr) station.volume->port = port_to(*station.volume->socket);
  if (station.address) station.to_network = port_to(network->socket_of(*station.address));
  if (station.nodes.empty()) return;
  if (station.branch != nullptr || station.nodes.size() > 1)
    station.to_device = port_to(station.device->add_socket());
  if (station.address) station.nodes.front()->set_interface(Node::Interface::nic);
  for (Node* node : station.nodes) {
    if (station.branch != nullptr) node->set_interface(Node::Interface::pcie);
    node->io_port.socket.bind(inputs_
                                  .emplace_back(simulation_,
                                                ("input" + std::to_string(inputs_.size())).c_str(),
                                                [this](Request& request) { accept(request); })
                                  .socket);
  }
}

// A drive on the network sends and fetches its data itself; see BlockServer.
void Router::accept(Request& request) {
  const Payload& payload = request.payload();
  if (const auto* message = find_extension<MessageFields>(payload)) {
    carry(*message, size_of(payload), then<&Request::complete>(&request));
    return;
  }
  BlockFields& fields = *find_extension<BlockFields>(payload);
  const Station& own = station_of(fields.requester);
  const VolumePort& drives =
      Machine::is_buffer(own.id) ? *own.volume : *volumes_[request.origin().tenant];
  if (drives.branch == nullptr || own.id == first_host) {
    drives.port->forward(request);
  } else {
    serve_on_pcie(request, fields, own, drives);
  }
}

// Drives move the data of a node that is not their own to or from a window.
void Router::serve_on_pcie(Request& request, BlockFields& fields, const Station& own,
                           const VolumePort& drives) {
  InitiatorPort& volume = *drives.port;
  const BlockRequest block = block_request_in(request.payload());
  const Bytes elsewhere = lying_elsewhere(block, own);
  const bool is_peer = own.window.number != 0 && own.branch->is_peer_of(*drives.branch);
  const NodeId stop = is_peer ? own.id : first_host;
  const NodeId requester = fields.requester;
  fields.window = is_peer ? own.window : Window();
  if (elsewhere == Bytes() || stop == requester) {
    volume.forward(request);
    return;
  }
  if (!drives.serves_parts) fields.requester = stop;
  Detour& detour = detours_.start({this, &request, &volume, stop, requester, elsewhere});
  if (block.access == Access::read) {
    volume.send(request.payload(), then<&Detour::deliver>(&detour));
  } else {
    send({requester, stop}, elsewhere, then<&Detour::write>(&detour));
  }
}

void Router::Detour::deliver() {
  router->send({stop, requester}, size, then<&Detour::finish>(this));
}

void Router::Detour::write() {
  volume->send(request->payload(), then<&Detour::finish>(this));
}

void Router::Detour::finish() {
  router->detours_.finish(*this, then<&Request::complete>(request));
}

void Router::carry(const MessageFields& message, Bytes size, Callback done) {
  const Route route = route_between(message.from, message.to);
  if (route.length == 1) {
    simulation_.agenda().post(done);
  } else if (route.length == 2) {
    send(message, size, done);
  } else {
    // On PCIe, two drives that each held their buffers for the other would deadlock.
    const bool may_lease = station_of(message.from).address && station_of(message.to).address;
    Relay& relay =
        relays_.start({this, route, {size}, size, may_lease ? message.lease : nullptr, 0, done});
    // A stream's pages are bounded by its window, and would deadlock if they waited in two places.
    for (std::size_t stop = 1; relay_buffer_ && relay.lease == nullptr && stop + 1 < route.length;
         ++stop) {
      if (route.stops[stop] == first_host) relay.bounded_stop = stop;
    }
    relay.step();
  }
}

Router::Route Router::route_between(NodeId from, NodeId to) const {
  Route route{{from}, 1};
  const Station& first = station_of(from);
  const Station& last = station_of(to);
  if (&first != &last) {
    const bool joins_drives = first.is_drive && last.is_drive;
    const bool is_direct =
        first.address && last.address ? !relay_buffer_ || !joins_drives : are_peers(first, last);
    if (first.address) route.go_to(first.id);
    if (!is_direct) route.go_to(first_host);
    if (last.address || (is_direct && joins_drives)) route.go_to(last.id);
  }
  route.go_to(to);
  return route;
}

void Router::Route::go_to(NodeId node) {
  if (node != stops[length - 1]) stops[length++] = node;
}

void Router::Relay::step() {
  if (undelivered == Bytes()) {
    router->relays_.finish(*this, done);
    return;
  }
  // From the far end, so that a piece makes one leg in a step.
  for (std::size_t to = route.length - 1; to > 0; --to) {
    const Bytes piece = std::min(held[to - 1], relayed_piece);
    if (piece == Bytes()) continue;
    held[to - 1] -= piece;
    held[to] += piece;
    if (to == route.length - 1) undelivered -= piece;
    ++legs_left;
    if (to == bounded_stop) {
      arriving = piece;
      router->relay_buffer_->acquire(then<&Relay::enter_host>(this), router->room_for(piece));
      continue;
    }
    const bool frees_room = bounded_stop != 0 && to == bounded_stop + 1;
    if (frees_room) leaving = piece;
    router->send({route.stops[to - 1], route.stops[to], undelivered == Bytes() ? lease : nullptr},
                 piece, frees_room ? then<&Relay::left_host>(this) : then<&Relay::leg_ended>(this));
  }
}

void Router::Relay::enter_host() {
  router->send({route.stops[bounded_stop - 1], first_host}, arriving,
               then<&Relay::leg_ended>(this));
}

void Router::Relay::left_host() {
  router->relay_buffer_->release(router->room_for(leaving));
  leg_ended();
}

void Router::Relay::leg_ended() {
  if (--legs_left == 0) step();
}

void Router::send(const MessageFields& leg, Bytes size, Callback done) {
  const Station& from = station_of(leg.from);
  const Station& to = station_of(leg.to);
  const bool is_on_network = &from != &to && from.address && to.address;
  Payload& payload =
      payloads_.take(tlm::TLM_WRITE_COMMAND, is_on_network ? to.address.value_or(0) : 0, size);
  auto& fields = extension<MessageFields>(payload);
  fields = leg;
  if (is_on_network) {
    from.to_network->send_and_release(payload, done);
    return;
  }
  const bool is_fetched = receiver_fetches(from, to);
  fields.window = (is_fetched ? from : to).window;
  (is_fetched ? to : from).to_device->send_and_release(payload, done);
}

}  // namespace nearside
