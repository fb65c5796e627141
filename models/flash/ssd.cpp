#include "models/flash/ssd.hpp"

#include <algorithm>
#include <numeric>
#include <string>

#include "models/storage/block_protocol.hpp"

namespace nearside {
namespace {

/// Enough to keep it busy. A whole long message would fill the controller's buffer with pieces that
/// all wait for the same channel, and leave the other channels idle.
constexpr std::uint64_t pieces_on_a_channel = 2;

Place place_of(NodeId node) {
  if (node.placement == Placement::coproc) return {Place::Kind::coprocessor, node.index};
  return {node.placement == Placement::controller ? Place::Kind::controller : Place::Kind::host, 0};
}

}  // namespace

Ssd::Ssd(const sc_core::sc_module_name& name, Simulation& simulation, const SsdSpec& spec,
         const NodeSpec& controller, const ProcessorSpec* coprocessor)
    : sc_module(name),
      host_port(simulation, "host_port", [this](Request& request) { accept(request); }),
      spec_(spec),
      controller_("controller", simulation, {Placement::controller, 0}, "controller",
                  controller.processor, &controller.dram),
      mover_("mover", simulation, spec_,
             [this](const Piece& piece, Resource* buffer) { piece_delivered(piece, buffer); }),
      bytes_(simulation.open_account(std::string("bytes through ") + this->name())) {
  const Geometry& geometry = spec_.geometry;
  mover_.dram_port.socket.bind(controller_.dma_socket());
  connect(simulation, controller_);
  if (coprocessor != nullptr) coprocessors_.resize(geometry.total_packages());
  for (std::uint32_t index = 0; index < geometry.channels; ++index) {
    Channel& channel = channels_.emplace_back(("channel" + std::to_string(index)).c_str(),
                                              simulation, spec_, coprocessor, index);
    for (std::uint32_t position = 0; position < geometry.packages; ++position) {
      Package& package = channel.package(position);
      mover_.attach(geometry.package_index(index, position), package);
      if (Node* node = package.coprocessor()) {
        coprocessors_[node->id().index] = node;
        connect(simulation, *node);
      }
    }
  }
  if (spec_.links.enabled && coprocessors_.size() > 1) {
    ring_ =
        std::make_unique<PackageRing>("links", simulation, spec_.links, geometry.total_packages());
    ring_port_ = std::make_unique<InitiatorPort>(simulation, "ring_port");
    ring_port_->socket.bind(ring_->port.socket);
  }
}

void Ssd::connect(Simulation& simulation, Node& node) {
  const std::string name = "node_port" + std::to_string(node_ports_.size());
  node_ports_.emplace_back(simulation, name.c_str(), [this](Request& request) { accept(request); });
  node.io_port.socket.bind(node_ports_.back().socket);
}

FlashCounts Ssd::counts() const {
  const Geometry& geometry = spec_.geometry;
  const std::vector<std::uint64_t>& by_package = mover_.pages_programmed();
  const std::uint64_t programmed =
      std::accumulate(by_package.begin(), by_package.end(), std::uint64_t{0});
  const auto most = static_cast<double>(*std::max_element(by_package.begin(), by_package.end()));
  const double life_of_a_package =
      static_cast<double>(geometry.total_pages()) / geometry.total_packages() * spec_.endurance;
  return {mover_.pages_read(), programmed, geometry.page_size * programmed, bytes_written_,
          most / life_of_a_package};
}

void Ssd::accept(Request& request) {
  const Payload& payload = request.payload();
  if (const auto* message = find_extension<MessageFields>(payload)) {
    accept_message(request, *message);
    return;
  }
  const tlm::tlm_response_status status = judge_block_request(payload, spec_.geometry.capacity());
  if (status != tlm::TLM_OK_RESPONSE) {
    request.refuse(status);
    return;
  }
  const auto* block = find_extension<BlockFields>(payload);
  accept_block(request, block == nullptr ? BlockFields() : *block);
}

void Ssd::accept_message(Request& request, const MessageFields& fields) {
  if (ring_ && fields.from.placement == Placement::coproc &&
      fields.to.placement == Placement::coproc) {
    ring_port_->send(request.payload(), then<&Request::complete>(&request));
    return;
  }
  const Bytes page = spec_.geometry.page_size;
  const Bytes size = size_of(request.payload());
  const Route route{place_of(fields.from), place_of(fields.to), fields.lease != nullptr};
  DriveCommand& command = open_command(request, fields.lease, units_to_hold(size, page));
  command.unsent = size;
  const bool uses_a_channel =
      fields.from.placement == Placement::coproc || fields.to.placement == Placement::coproc;
  for (std::uint64_t left = uses_a_channel ? pieces_on_a_channel : command.pieces_left; left > 0;
       --left)
    send_piece(command, route);
}

void Ssd::send_piece(DriveCommand& command, const Route& route) {
  const Bytes size = std::min(spec_.geometry.page_size, command.unsent);
  if (size == Bytes()) return;
  command.unsent -= size;
  mover_.move({&command, route, size, {}});
}

void Ssd::accept_block(Request& request, const BlockFields& fields) {
  const Payload& payload = request.payload();
  const std::uint64_t begin = payload.get_address();
  const std::uint64_t end = begin + payload.get_data_length();
  if (payload.is_write()) bytes_written_ += size_of(payload);
  contents_.serve(payload);
  if (!payload.is_read() && !payload.is_write()) {
    request.complete();
    return;
  }

  const std::uint64_t page_size = spec_.geometry.page_size.value();
  const std::uint64_t first = begin / page_size;
  const std::uint64_t last = (end - 1) / page_size;
  const Place requester = fields.access == Access::sense ? Place() : place_of(fields.requester);
  DriveCommand& command = open_command(request, fields.lease, last - first + 1);
  for (std::uint64_t page = first; page <= last; ++page) {
    const PageAddress address = spec_.geometry.locate(page);
    const Place flash{Place::Kind::flash, address.package};
    const Route route = payload.is_write() ? Route{requester, flash, false}
                                           : Route{flash, requester, fields.lease != nullptr};
    const Bytes size(std::min(end, (page + 1) * page_size) - std::max(begin, page * page_size));
    mover_.move({&command, route, size, address});
  }
}

DriveCommand& Ssd::open_command(Request& request, Lease* lease, std::uint64_t pieces) {
  bytes_.in += request.payload().get_data_length();
  return commands_.take() = {&request, lease, pieces, {}};
}

// A lease is for one page, so of a longer command only the last piece to arrive stays buffered.
void Ssd::piece_delivered(const Piece& piece, Resource* buffer) {
  bytes_.out += piece.size.value();
  DriveCommand& command = *piece.command;
  if (--command.pieces_left > 0) {
    if (buffer != nullptr) buffer->release();
    send_piece(command, piece.route);
    return;
  }
  if (buffer != nullptr) command.lease->take_over(*buffer);
  commands_.finish(command, then<&Request::complete>(command.request));
}

}  // namespace nearside
