#include "models/ssd/ssd.hpp"

#include <algorithm>
#include <numeric>
#include <string>

#include "models/volume/block_protocol.hpp"
#include "platform/core/error.hpp"

namespace nearside {
namespace {

/// Enough to keep it busy. A whole long message would fill the controller's buffer with pieces that
/// all wait for the same channel, and leave the other channels idle.
constexpr std::uint64_t pieces_on_a_channel = 2;

/// A system of disks leaves its SSD's spec empty.
const SsdSpec& filled_in(const SsdSpec* spec, const char* name) {
  if (spec->geometry.channels > 0) return *spec;
  throw InputError(Location::named(name),
                   "the system has no SSD; load one that has, such as 970pro");
}

}  // namespace

Ssd::Ssd(const sc_core::sc_module_name& name, Simulation& simulation, const SsdSpec& spec,
         const NodeSpec& controller, const ProcessorSpec* coprocessor, SsdSeat seat)
    : sc_module(name),
      host_port(simulation, "host_port", [this](Request& request) { accept(request); }),
      simulation_(simulation),
      spec_(filled_in(&spec, this->name())),
      seat_(seat),
      capacity_(spec.capacity()),
      controller_("controller", simulation, seat.controller, "controller", controller.processor,
                  &controller.dram),
      mover_("mover", simulation, spec_),
      ftl_(simulation, *this, spec_, mover_),
      queues_(spec_.queues, controller_, mover_.host_dma_port,
              [this](Payload& payload, Callback done) { execute(payload, done); }),
      bytes_(simulation.open_account(std::string("bytes through ") + this->name())) {
  const Geometry& geometry = spec_.geometry;
  mover_.dram_port.socket.bind(controller_.dma_socket());
  if (!seat.is_alone()) add_node_port();
  connect(controller_);
  if (coprocessor != nullptr) coprocessors_.resize(geometry.total_packages());
  for (std::uint32_t index = 0; index < geometry.channels; ++index) {
    Channel& channel = channels_.emplace_back(("channel" + std::to_string(index)).c_str(),
                                              simulation, spec_, coprocessor, seat, index);
    for (std::uint32_t position = 0; position < geometry.packages; ++position) {
      Package& package = channel.package(position);
      mover_.attach(geometry.package_index(index, position), package);
      if (Node* node = package.coprocessor()) {
        coprocessors_[seat.package_of(node->id())] = node;
        connect(*node);
      }
    }
  }
  if (spec_.links.enabled && coprocessors_.size() > 1) {
    ring_ = std::make_unique<PackageRing>("links", simulation, spec_.links, seat,
                                          geometry.total_packages());
    ring_port_ = std::make_unique<InitiatorPort>(simulation, "ring_port");
    ring_port_->socket.bind(ring_->port.socket);
  }
}

void Ssd::before_end_of_elaboration() {
  if (has_host_memory_) return;
  instant_memory_ = std::make_unique<TargetPort>(simulation_, "instant_memory",
                                                 [](Request& request) { request.complete(); });
  dma_socket().bind(instant_memory_->socket);
}

tlm::tlm_target_socket<>& Ssd::add_node_port() {
  const std::string name = "node_port" + std::to_string(node_ports_.size());
  return node_ports_
      .emplace_back(simulation_, name.c_str(), [this](Request& request) { accept(request); })
      .socket;
}

void Ssd::connect(Node& node) {
  if (seat_.is_alone()) node.io_port.socket.bind(add_node_port());
}

Place Ssd::place_of(NodeId node) const {
  if (!seat_.holds(node)) return seat_.is_on_network ? the_controller : Place{Place::Kind::host, 0};
  if (node == seat_.controller) return the_controller;
  return {Place::Kind::coprocessor, seat_.package_of(node)};
}

FlashCounts Ssd::counts() const {
  const Geometry& geometry = spec_.geometry;
  const std::vector<std::uint64_t>& by_package = mover_.pages_programmed();
  FlashCounts counts = ftl_.counts();
  counts.pages_programmed = std::accumulate(by_package.begin(), by_package.end(), std::uint64_t{0});
  counts.bytes_programmed = geometry.page_size * counts.pages_programmed;
  counts.bytes_written = bytes_written_;
  const auto most = static_cast<double>(*std::max_element(by_package.begin(), by_package.end()));
  const double life_of_a_package =
      static_cast<double>(geometry.total_pages()) / geometry.total_packages() * spec_.endurance;
  counts.share_of_life = most / life_of_a_package;
  for (const Channel& channel : channels_) {
    for (const Package& package : channel.packages()) counts.suspensions += package.suspensions();
  }
  return counts;
}

void Ssd::accept(Request& request) {
  Payload& payload = request.payload();
  if (const auto* message = find_extension<MessageFields>(payload)) {
    accept_message(request, *message);
    return;
  }
  const tlm::tlm_response_status status = judge_block_request(payload, capacity_);
  const auto* fields = find_extension<BlockFields>(payload);
  if (status != tlm::TLM_OK_RESPONSE) {
    request.refuse(status);
  } else if (fields == nullptr || !seat_.holds(fields->requester)) {
    queues_.submit(request, fields == nullptr ? 0 : fields->queue);
  } else {
    execute(payload, then<&Request::complete>(&request));
  }
}

void Ssd::accept_message(Request& request, const MessageFields& fields) {
  const Callback done = then<&Request::complete>(&request);
  if (ring_ && fields.from.placement == Placement::coproc &&
      fields.to.placement == Placement::coproc) {
    ring_port_->send(request.payload(), done);
    return;
  }
  const Bytes size = size_of(request.payload());
  const Route route{place_of(fields.from), place_of(fields.to), fields.lease != nullptr};
  Command& command = open_command(size, fields.lease, done);
  command.unsent = size;
  const bool uses_a_channel =
      fields.from.placement == Placement::coproc || fields.to.placement == Placement::coproc;
  const std::uint64_t pieces =
      uses_a_channel ? pieces_on_a_channel : units_to_hold(size, spec_.geometry.page_size);
  for (std::uint64_t sent = 0; sent < pieces; ++sent) command.send_piece(route);
}

void Ssd::execute(Payload& payload, Callback done) {
  const BlockRequest request = block_request_in(payload);
  const std::uint64_t end = request.address + request.size.value();
  contents_.serve(payload);
  if (request.access == Access::flush) {
    ftl_.flush(done);
    return;
  }
  if (request.access == Access::trim) {
    ftl_.trim(request.address, end);
    simulation_.agenda().post(done);
    return;
  }
  if (request.access == Access::write) bytes_written_ += request.size;

  const auto* given = find_extension<BlockFields>(payload);
  const BlockFields fields = given == nullptr ? BlockFields() : *given;
  PageAccess access{&open_command(request.size, fields.lease, done),
                    request.access,
                    request.access == Access::sense ? Place() : place_of(fields.requester),
                    fields.lease != nullptr,
                    request.forced,
                    fields.finds_data};
  const std::uint64_t page_size = spec_.geometry.page_size.value();
  for (access.page = request.address / page_size; access.page * page_size < end; ++access.page) {
    const std::uint64_t start = access.page * page_size;
    access.begin = static_cast<std::uint32_t>(std::max(request.address, start) - start);
    access.end = static_cast<std::uint32_t>(std::min(end - start, page_size));
    ftl_.access(access);
  }
}

Ssd::Command& Ssd::open_command(Bytes size, Lease* lease, Callback done) {
  bytes_.in += size.value();
  Command& command = commands_.take();
  command.ssd = this;
  command.done = done;
  command.lease = lease;
  command.undelivered = size;
  return command;
}

void Ssd::Command::send_piece(const Route& route) {
  const Bytes size = std::min(ssd->spec_.geometry.page_size, unsent);
  if (size == Bytes()) return;
  unsent -= size;
  ssd->mover_.move({this, route, size, {}, {}});
}

// A lease is for one page, so of a longer command only the last piece to arrive stays buffered.
void Ssd::Command::delivered(const Piece& piece, Resource* buffer) {
  ssd->bytes_.out += piece.size.value();
  undelivered -= piece.size;
  if (undelivered > Bytes()) {
    if (buffer != nullptr) buffer->release();
    send_piece(piece.route);
    return;
  }
  if (buffer != nullptr) lease->take_over(*buffer);
  ssd->commands_.finish(*this, done);
}

}  // namespace nearside
