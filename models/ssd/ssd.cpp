#include "models/ssd/ssd.hpp"

#include <algorithm>
#include <numeric>
#include <string>

#include "models/volume/block_protocol.hpp"
#include "platform/core/compressibility.hpp"
#include "platform/core/error.hpp"

namespace nearside {
namespace {

/// Enough to keep it busy. A whole long message would fill the controller's buffer with pieces that
/// all wait for the same channel, and leave the other channels idle.
constexpr std::uint64_t pieces_on_a_channel = 2;

SsdSpec as_built(SsdSpec spec, bool has_coprocessors, const char* name) {
  // A system of disks leaves its SSD's spec empty.
  if (spec.geometry.channels == 0) {
    throw InputError(Location::named(name),
                     "the system has no SSD; load one that has, such as 970pro");
  }
  // A coprocessor's data must stay in its package.
  if (has_coprocessors) spec.ftl.write_to = WritePlace::home_die;
  return spec;
}

}  // namespace

Ssd::Ssd(const sc_core::sc_module_name& name, Simulation& simulation, const SsdSpec& spec,
         const NodeSpec& controller, const ProcessorSpec* coprocessor)
    : sc_module(name),
      host_port(simulation, "host_port", [this](Request& request) { accept(request); }),
      simulation_(simulation),
      spec_(as_built(spec, coprocessor != nullptr, this->name())),
      capacity_(spec.capacity()),
      zone_size_(spec.layout().zones.value_or(ZoneShape()).size),
      controller_("controller", simulation, {Placement::controller, 0}, "controller",
                  controller.processor, &controller.dram, spec.queues.arbitration),
      power_(simulation, *this, spec_),
      mover_("mover", simulation, spec_, power_),
      ftls_(simulation, *this, spec_, mover_),
      queues_(simulation, spec_.queues, controller_, mover_.host_dma_port,
              [this](Payload& payload, const BlockFields& fields, Callback done) {
                execute(payload, fields, done);
              }),
      bytes_(simulation.open_account(std::string("bytes through ") + this->name())) {
  host_port.on_debug = [this](const Payload& payload) {
    return contents_.debug(payload, capacity_);
  };
  mover_.dram_port.socket.bind(controller_.add_dma_socket());
  if (spec_.inner_link.is_present())
    inner_link_ = std::make_unique<InnerLink>(simulation, *this, spec_);
  const Part& drive = simulation.part_being_added();
  simulation.adding(simulation.part(
      {drive.name + ".flash", "flash", drive.name, 1, "", drive.keys, drive.label}));
  add_channels(coprocessor);
  simulation.adding(drive);
  simulation.on_ledger([this](Ledger& ledger) { count(ledger); });
}

void Ssd::add_channels(const ProcessorSpec* coprocessor) {
  const Geometry& geometry = spec_.geometry;
  if (coprocessor != nullptr) coprocessors_.resize(geometry.total_packages());
  for (std::uint32_t index = 0; index < geometry.channels; ++index) {
    Channel& channel = channels_.emplace_back(("channel" + std::to_string(index)).c_str(),
                                              simulation_, spec_, coprocessor, index);
    std::uint32_t position = 0;
    for (Package& package : channel.packages()) {
      mover_.attach(geometry.package_index(index, position++), package);
      if (Node* node = package.coprocessor()) coprocessors_[node->id().index] = node;
    }
  }
  if (!spec_.links.enabled || coprocessors_.size() < 2) return;
  ring_ =
      std::make_unique<PackageRing>("links", simulation_, spec_.links, geometry.total_packages(),
                                    [this](NodeId node) { return package_of(node); });
  ring_port_ = std::make_unique<InitiatorPort>(simulation_, "ring_port");
  ring_port_->socket.bind(ring_->port.socket);
}

void Ssd::number_nodes(NodeId controller, NodeId first_coprocessor, std::uint32_t stride) {
  controller_.renumber(controller);
  stride_ = Divisor(stride);
  for (Node* node : coprocessors_) {
    node->renumber(first_coprocessor);
    first_coprocessor.index += stride;
  }
}

void Ssd::before_end_of_elaboration() {
  if (!controller_.io_port.socket.is_bound()) {
    controller_.io_port.socket.bind(add_socket());
    for (Node* node : coprocessors_) node->io_port.socket.bind(add_socket());
  }
  if (dma_port().socket.is_bound()) return;
  has_host_memory_ = false;
  dma_port().socket.bind(
      added_ports_.add(simulation_, [](Request& request) { request.complete(); }).socket);
}

TargetSocket& Ssd::add_socket() {
  return added_ports_.add(simulation_, [this](Request& request) { accept(request); }).socket;
}

[[gnu::always_inline]] inline bool Ssd::holds(NodeId node) const {
  if (node == controller_.id()) return true;
  if (node.placement == Placement::host) return false;
  const std::uint32_t package = package_of(node);
  return package < coprocessors_.size() && coprocessors_[package]->id() == node;
}

inline Place Ssd::place_of(NodeId node, Window window) const {
  if (!holds(node))
    return serves_from_dram_ ? the_controller : Place{Place::Kind::host, window.number};
  if (node == controller_.id()) return the_controller;
  return {Place::Kind::coprocessor, package_of(node)};
}

FlashCounts Ssd::counts() const {
  const Geometry& geometry = spec_.geometry;
  const std::vector<std::uint64_t>& by_package = mover_.pages_programmed();
  FlashCounts counts = ftls_.counts();
  counts.pages_programmed = std::accumulate(by_package.begin(), by_package.end(), std::uint64_t{0});
  counts.bytes_programmed = geometry.page_size * counts.pages_programmed;
  const auto most = static_cast<double>(*std::max_element(by_package.begin(), by_package.end()));
  const double life_of_a_package =
      static_cast<double>(geometry.total_pages()) / geometry.total_packages() * spec_.endurance;
  const double unused = static_cast<double>(counts.pages_erased_unused) / geometry.total_packages();
  counts.share_of_life = (most + unused) / life_of_a_package;
  for (const Channel& channel : channels_) {
    for (const Package& package : channel.packages()) counts.suspensions += package.suspensions();
  }
  counts.pair_sums(skipped_, [](auto& sum, auto more) { sum += more; });
  counts.share_of_life += skipped_.share_of_life;
  const auto erases =
      static_cast<std::uint32_t>(skipped_.blocks_erased * geometry.pages / geometry.total_pages());
  counts.least_erases += erases;
  counts.most_erases += erases;
  return counts;
}

void Ssd::count(Ledger& ledger) {
  const FlashCounts all = counts();
  skipped_.pair_sums(all, [&ledger](auto& skipped, auto sum) { skipped += ledger.gain(sum); });
  skipped_.share_of_life += ledger.gain(all.share_of_life);
  ledger.holds(all.bytes_written().value(), spec_.write_buffer.value());
  ledger.holds(all.pages_programmed, ftls_.show_state(ledger) ? 0 : spec_.geometry.total_pages());
}

void Ssd::accept(Request& request) {
  Payload& payload = request.payload();
  const auto* fields = find_extension<BlockFields>(payload);
  if (const auto* message = fields == nullptr ? find_extension<MessageFields>(payload) : nullptr) {
    accept_message(request, *message);
    return;
  }
  static const BlockFields plain;
  if (fields == nullptr) fields = &plain;
  const tlm::tlm_response_status status =
      judge_block_request(payload, block_request_in(payload, fields), capacity_, spec_.is_zoned());
  if (status == tlm::TLM_COMMAND_ERROR_RESPONSE && fields->result != nullptr) {
    fields->result->status = BlockStatus::invalid_opcode;
    request.complete();
  } else if (status != tlm::TLM_OK_RESPONSE) {
    request.refuse(status);
  } else if (!holds(fields->requester)) {
    queues_.submit(request, *fields);
  } else {
    execute(payload, *fields, then<&Request::complete>(&request));
  }
}

void Ssd::accept_message(Request& request, const MessageFields& fields) {
  const Callback done = then<&Request::complete>(&request);
  const Route route{place_of(fields.from, fields.window), place_of(fields.to, fields.window),
                    fields.lease != nullptr};
  const bool leaves_a_package = route.from.kind == Place::Kind::coprocessor;
  const bool enters_a_package = route.to.kind == Place::Kind::coprocessor;
  if (ring_ && leaves_a_package && enters_a_package) {
    ring_port_->send(request.payload(), done);
    return;
  }
  const Bytes size = size_of(request.payload());
  Command& command = open_command(size, fields.lease, done);
  command.unsent = size;
  const std::uint64_t pieces = leaves_a_package || enters_a_package
                                   ? pieces_on_a_channel
                                   : units_to_hold(size, spec_.geometry.page_size);
  for (std::uint64_t sent = 0; sent < pieces; ++sent) command.send_piece(route);
}

void Ssd::execute(Payload& payload, const BlockFields& fields, Callback done) {
  BlockRequest request = block_request_in(payload, &fields);
  request.queue = fields.queue;
  request.finds_data = fields.finds_data;
  const bool awaits_data =
      fields.host_address && has_host_memory_ && request.access == Access::write;
  unsigned char* const data = awaits_data ? nullptr : payload.get_data_ptr();
  if (spec_.ftl.compression.enabled && data != nullptr && request.access == Access::write &&
      request.options.compressed_share == 0) {
    request.options.compressed_share = static_cast<float>(
        compressed_share_of({reinterpret_cast<const char*>(data), request.size.value()},
                            spec_.ftl.mapping_unit.value_or(spec_.geometry.page_size)));
  }
  Ftl& ftl = ftl_of(simulation_.agenda().origin().tenant);
  const BlockResult result = ftl.admit(request);
  // Of the parts of a request to an array, one that succeeds must not hide one that failed.
  if (fields.result != nullptr && fields.result->status == BlockStatus::success)
    *fields.result = result;
  if (result.status != BlockStatus::success) {
    if (fields.result == nullptr) payload.set_response_status(tlm::TLM_GENERIC_ERROR_RESPONSE);
    simulation_.agenda().post(done);
    return;
  }
  contents_.serve(request, data);
  if (request.access == Access::flush) {
    ftl.flush(done);
  } else if (request.access == Access::trim) {
    ftl.trim(request.address, request.address + request.size.value());
    simulation_.agenda().post(done);
  } else if (manages_zone(request.access)) {
    if (request.access == Access::reset_zone)
      contents_.discard(request.address, request.address + zone_size_.value());
    ftl.manage_zone(request, then<&Command::end>(&open_command({}, nullptr, done)));
  } else {
    move_pages(ftl, payload, request, fields, done);
  }
}

void Ssd::move_pages(Ftl& ftl, Payload& payload, const BlockRequest& request,
                     const BlockFields& fields, Callback done) {
  const std::uint64_t end = request.address + request.size.value();
  Command& command = open_command(request.size, fields.lease, done);
  Place requester =
      request.access == Access::sense ? Place() : place_of(fields.requester, fields.window);
  if (fields.host_address && has_host_memory_ && requester.kind == Place::Kind::host) {
    command.stage(payload, request.address, *fields.host_address);
    requester.buffer = &command.host;
  }
  PageAccess access{&command,       request.access,   requester, fields.lease != nullptr,
                    request.forced, fields.finds_data};
  access.options = request.options;
  const bool crosses_link =
      inner_link_ && fields.requester == controller_.id() && request.access != Access::sense;
  const std::uint64_t page_size = spec_.geometry.page_size.value();
  for (access.page = request.address / by_page_; access.page * page_size < end; ++access.page) {
    const std::uint64_t start = access.page * page_size;
    access.begin = static_cast<std::uint32_t>(std::max(request.address, start) - start);
    access.end = static_cast<std::uint32_t>(std::min(end - start, page_size));
    if (crosses_link) {
      inner_link_->access(ftl, access);
    } else {
      ftl.access(access);
    }
  }
}

void Ssd::set_busy(bool is_busy) {
  power_.set_busy(is_busy);
  ftls_.set_busy(is_busy);
}

Ssd::Command& Ssd::open_command(Bytes size, Lease* lease, Callback done) {
  if (commands_open_++ == 0) set_busy(true);
  bytes_.in += size.value();
  Command& command = commands_.take();
  command.ssd = this;
  command.done = done;
  command.lease = lease;
  command.undelivered = size;
  command.with_dma = nullptr;
  return command;
}

void Ssd::Command::stage(Payload& payload, std::uint64_t on_drive, std::uint64_t host_address) {
  address = on_drive;
  with_dma = &payload;
  staged.resize(payload.get_data_length());
  if (payload.is_read()) ssd->contents_.read(address, staged.data(), staged.size());
  host = {host_address, staged.data(), tlm::TLM_OK_RESPONSE};
}

void Ssd::Command::end_dma() {
  with_dma->set_response_status(host.status);
  if (with_dma->is_write() && with_dma->is_response_ok())
    ssd->contents_.write(address, staged.data(), staged.size());
}

void Ssd::Command::send_piece(const Route& route) {
  const Bytes size = std::min(ssd->spec_.geometry.page_size, unsent);
  if (size == Bytes()) return;
  unsent -= size;
  Piece& piece = ssd->mover_.new_piece(*this, size);
  piece.route = route;
  ssd->mover_.send(piece);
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
  if (with_dma != nullptr) end_dma();
  end();
}

void Ssd::Command::end() {
  if (--ssd->commands_open_ == 0) ssd->set_busy(false);
  ssd->commands_.finish(*this, done);
}

}  // namespace nearside
