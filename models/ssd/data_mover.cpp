#include "models/ssd/data_mover.hpp"

#include <algorithm>
#include <string>
#include <utility>

namespace nearside {
namespace {

using Kind = Place::Kind;

// A batch is formed as late as can be, to find the most planes. A write's data must be fetched
// first, so one write is prepared while another programs. If reads go first, the next one has to be
// at the die when the last ends, and so it has if a die senses while it sends.
constexpr std::uint32_t read_turns = 1;
constexpr std::uint32_t urgent_read_turns = 2;
constexpr std::uint32_t write_turns = 2;

bool reads_ahead(const SsdSpec& spec) {
  return spec.priority.favours_reads() || spec.has_cache_registers;
}

/// Or a read that waits at the die would go before one of a higher class that waits here.
bool has_lanes_by_class(const SsdSpec& spec) {
  return reads_ahead(spec) && spec.queues.arbitration.kind == Arbitration::Kind::priority;
}

}  // namespace

DataMover::DataMover(const sc_core::sc_module_name& name, Simulation& simulation,
                     const SsdSpec& spec, DrivePower& power)
    : sc_module(name),
      dram_port(simulation, "dram_port"),
      host_dma_port(simulation, "host_dma_port"),
      agenda_(simulation.agenda()),
      spec_(spec),
      geometry_(spec.geometry),
      power_(power),
      kinds_of_lane_(2 + (spec.independent_planes() > 1 ? geometry_.planes : 0)),
      lanes_of_a_class_(kinds_of_lane_ * (simulation.tenants().size() > 1 ? 2 : 1)),
      lanes_of_a_die_(lanes_of_a_class_ *
                      (has_lanes_by_class(spec) ? std::uint32_t{priority_names.size()} : 1)),
      transfer_buffer_(simulation,
                       Component::buffer(leaf_name(*this, "transfer_buffer"), "transfer buffer",
                                         spec.transfer_buffer_pages(), "ssd.transfer_buffer")),
      compute_buffer_(simulation,
                      Component::buffer(leaf_name(*this, "compute_buffer"), "compute buffer",
                                        spec.compute_buffer_pages(), "ssd.compute_buffer")),
      page_buffers_(geometry_.total_packages()),
      lanes_(std::size_t{lanes_of_a_die_} * geometry_.total_dies()),
      pages_programmed_(geometry_.total_packages()) {
  for (Resource* buffer : {&transfer_buffer_, &compute_buffer_})
    buffer->arbitrate(spec.queues.arbitration);
  for (std::uint32_t index = 0; index < geometry_.total_packages(); ++index) {
    package_ports_.push_back(std::make_unique<InitiatorPort>(
        simulation, ("package_port" + std::to_string(index)).c_str()));
  }
}

void DataMover::attach(std::uint32_t index, Package& package) {
  package_ports_.at(index)->socket.bind(package.port.socket);
  page_buffers_.at(index) = package.page_buffer();
  const std::uint32_t turns_of_reads = reads_ahead(spec_) ? urgent_read_turns : read_turns;
  for (std::uint32_t die = 0; die < geometry_.dies; ++die) {
    for (std::uint32_t nth = 0; nth < lanes_of_a_die_; ++nth) {
      Lane& lane = lanes_[first_lane_of({index, die, 0, 0}) + nth];
      const bool writes = nth == 1;
      lane.mover = this;
      lane.queue.arbitrate(spec_.queues.arbitration);
      lane.die = &package.die_monitor(die);
      lane.free_turns = writes ? write_turns : turns_of_reads;
      lane.is_of_a_plane = nth % kinds_of_lane_ > 1;
      lane.takes_any_row = writes && spec_.ftl.write_to == WritePlace::free_die;
    }
  }
}

inline Resource* DataMover::buffer_for(const Route& route) {
  if (route.stays_in_package()) {
    return route.from.kind == Kind::flash ? page_buffers_[route.to.package] : nullptr;
  }
  if (route.from.kind == Kind::controller || route.to.kind == Kind::nowhere) return nullptr;
  return route.to.kind == Kind::controller && route.leased ? &compute_buffer_ : &transfer_buffer_;
}

// A read into a program's buffer keeps its turn until the program has made room. The reads that
// only pass through get other lanes, so that they do not wait for another tenant's computing.
inline DataMover::Lane& DataMover::lane_for(const Piece& piece) {
  const std::size_t first = first_lane_of(piece.address);
  if (piece.route.to.kind == Kind::flash) return lanes_[first + 1];
  const bool is_of_a_plane = kinds_of_lane_ > 2 && piece.on_bus <= spec_.independent_reads;
  const bool passes = sharers_.are_several() && buffer_for(piece.route) == &transfer_buffer_;
  const std::size_t rank =
      lanes_of_a_die_ > lanes_of_a_class_ ? static_cast<std::size_t>(piece.origin.priority) : 0;
  return lanes_[first + (rank * lanes_of_a_class_) + (passes ? kinds_of_lane_ : 0) +
                (is_of_a_plane ? 2 + piece.address.plane : 0)];
}

void DataMover::send(Piece& piece) {
  piece.origin = agenda_.origin();
  sharers_.note(piece.origin);
  const bool writes = piece.route.to.kind == Kind::flash;
  if (!writes && piece.route.from.kind != Kind::flash) {
    Transfer& transfer = new_transfer(nullptr, piece.route);
    transfer.pieces.clear();
    transfer.pieces.push_back(&piece);
    transfer.reserve();
    return;
  }
  if (writes) ++pages_programmed_[piece.address.package];
  Lane& lane = lane_for(piece);
  ++lane.pieces;
  lane.die->add_waiting(1);
  lane.queue.push(piece);
  lane.post_dispatch();
}

void DataMover::erase(const PageAddress& address, Callback done) {
  auto& payload = nand_payloads_.take(tlm::TLM_IGNORE_COMMAND, 0, {});
  payload.fields = {NandCommand::erase, address.die, false};
  package_ports_[address.package]->send_and_release(payload, done);
}

inline DataMover::Transfer& DataMover::new_transfer(Lane* lane, const Route& route) {
  Transfer& transfer = transfers_.take();
  transfer.mover = this;
  transfer.lane = lane;
  transfer.buffer = buffer_for(route);
  return transfer;
}

// Posted, so that pages which arrive in the same instant can share an operation.
inline void DataMover::Lane::post_dispatch() {
  if (free_turns > 0 && !queue.empty() && !std::exchange(dispatch_posted, true)) {
    mover->agenda_.post(then<&Lane::dispatch>(this));
  }
}

void DataMover::Lane::dispatch() {
  if (mover->power_.holds_back(then<&Lane::dispatch>(this))) return;
  dispatch_posted = false;
  for (; free_turns > 0 && !queue.empty(); --free_turns) {
    const Piece& next = queue.next();
    const Agenda::ActingFor owner(mover->agenda_, next.origin);
    Transfer& transfer = mover->new_transfer(this, next.route);
    const std::uint32_t planes = is_of_a_plane ? 1 : mover->geometry_.planes;
    queue.take_batch(
        transfer.buffer == nullptr ? planes : std::min(planes, transfer.buffer->units()),
        takes_any_row, transfer.pieces);
    transfer.reserve();
  }
}

void DataMover::Transfer::reserve() {
  size = on_bus = {};
  has_real_data = false;
  for (const Piece* piece : pieces) {
    size += piece->size;
    on_bus += piece->on_bus;
    has_real_data |= piece->route.from.buffer != nullptr || piece->route.to.buffer != nullptr;
  }
  if (buffer == nullptr) {
    fetch();
    return;
  }
  buffer->monitor().add_bytes(size);
  const auto pages = static_cast<std::uint32_t>(pieces.size());
  if (buffer->try_acquire(pages)) {
    fetch();
  } else {
    buffer->acquire(then<&Transfer::fetch>(this), pages);
  }
}

void DataMover::Transfer::fetch() {
  if (route().stays_in_package() || route().to.kind == Kind::nowhere) {
    const bool reads = route().from.kind == Kind::flash;
    cross(reads ? route().from : route().to, reads ? tlm::TLM_READ_COMMAND : tlm::TLM_WRITE_COMMAND,
          then<&Transfer::finish>(this));
  } else {
    cross(route().from, tlm::TLM_READ_COMMAND, then<&Transfer::pass_through_dram>(this));
  }
}

// Data that only passes through is written and read back.
void DataMover::Transfer::pass_through_dram() {
  if (route().from.kind == Kind::flash) end_turn();
  const bool passes = route().from.kind != Kind::controller && route().to.kind != Kind::controller;
  mover->dram_port.send_and_release(
      mover->memory_payloads_.take(tlm::TLM_WRITE_COMMAND, 0, size * (passes ? 2 : 1)),
      then<&Transfer::deliver>(this));
}

void DataMover::Transfer::deliver() {
  cross(route().to, tlm::TLM_WRITE_COMMAND, then<&Transfer::finish>(this));
}

void DataMover::Transfer::finish() {
  end_turn();
  const bool leasable = route().leased && buffer != &mover->transfer_buffer_;
  if (buffer != nullptr && !leasable) buffer->release(static_cast<std::uint32_t>(pieces.size()));
  for (Piece* piece : pieces) {
    const Agenda::ActingFor owner(mover->agenda_, piece->origin);
    piece->owner->delivered(*piece, leasable ? buffer : nullptr);
    mover->pieces_.give_back(*piece);
  }
  mover->transfers_.give_back(*this);
}

/// Reads the batch from a place, or writes it there.
inline void DataMover::Transfer::cross(const Place& place, tlm::tlm_command direction,
                                       Callback done) {
  if (place.kind == Kind::controller) {
    mover->agenda_.post(done);
  } else if (place.kind == Kind::host) {
    cross_to_host(place, direction, done);
  } else {
    cross_to_package(place, direction, done);
  }
}

void DataMover::Transfer::cross_to_package(const Place& place, tlm::tlm_command direction,
                                           Callback done) {
  const Piece& first = *pieces.front();
  NandCommand command = NandCommand::exchange;
  Bytes length = size;
  if (place.kind == Kind::flash) {
    command = direction == tlm::TLM_WRITE_COMMAND ? NandCommand::program : NandCommand::read;
    if (first.route.to.kind == Kind::nowhere) command = NandCommand::sense;
    length = on_bus;
    lane->die->add_waiting(-static_cast<std::int64_t>(pieces.size()));
  }
  auto& payload = mover->nand_payloads_.take(direction, first.address.row, length);
  NandFields& fields = payload.fields;
  fields.command = command;
  fields.die = first.address.die;
  fields.stays_in_package = first.route.stays_in_package();
  fields.plane.reset();
  if (place.kind == Kind::flash && lane->is_of_a_plane)
    fields.plane = static_cast<std::uint8_t>(first.address.plane);
  const std::optional<Bytes>& grain = mover->spec_.transfer_unit;
  fields.is_partial =
      grain && *grain < mover->geometry_.page_size && length == *grain * pieces.size();
  fields.is_slc = first.is_slc;
  mover->package_ports_[place.package]->send_and_release(payload, done);
}

void DataMover::Transfer::cross_to_host(const Place& place, tlm::tlm_command direction,
                                        Callback done) {
  const std::uint64_t window = Window{place.package}.address();
  if (has_real_data) {
    carry_real_data(direction, window, done);
  } else {
    mover->host_dma_port.send_and_release(mover->memory_payloads_.take(direction, window, size),
                                          done);
  }
}

// Each piece goes by itself, to or from a place of its own. It carries the next bytes of its
// request, since all of those are known from the start.
[[gnu::noinline]] void DataMover::Transfer::carry_real_data(tlm::tlm_command direction,
                                                            std::uint64_t window, Callback done) {
  dmas_left = pieces.size();
  after_dmas = done;
  for (const Piece* piece : pieces) {
    const Route& way = piece->route;
    HostBuffer* const named = (direction == tlm::TLM_WRITE_COMMAND ? way.to : way.from).buffer;
    Payload& payload = mover->memory_payloads_.take(direction, window, piece->size);
    if (named != nullptr) {
      payload.set_address(std::exchange(named->address, named->address + piece->size.value()));
      payload.set_data_ptr(std::exchange(named->data, named->data + piece->size.value()));
    }
    mover->host_dma_port.send(payload,
                              then<&Dma::finish>(&mover->dmas_.start({this, &payload, named})));
  }
}

void DataMover::Dma::finish() {
  if (buffer != nullptr && !payload->is_response_ok())
    buffer->status = payload->get_response_status();
  payload->release();
  transfer->mover->dmas_.give_back(*this);
  if (--transfer->dmas_left == 0) transfer->after_dmas();
}

inline void DataMover::Transfer::end_turn() {
  if (lane == nullptr) return;
  ++lane->free_turns;
  lane->pieces -= static_cast<std::uint32_t>(pieces.size());
  std::exchange(lane, nullptr)->post_dispatch();
}

}  // namespace nearside
