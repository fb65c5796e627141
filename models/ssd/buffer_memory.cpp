#include "models/ssd/buffer_memory.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace nearside {

BufferMemory::BufferMemory(Simulation& simulation, const sc_core::sc_module& drive,
                           FlashBackEnd& flash, std::uint32_t least_sectors, Keeper keeper)
    : flash_(flash),
      keeper_(std::move(keeper)),
      space_(simulation,
             Component::buffer(leaf_name(drive, "write_buffer"), "write buffer",
                               std::max(sectors_for(flash.spec.write_buffer), least_sectors),
                               "ssd.write_buffer")) {
  if (flash.spec.write_buffer_bandwidth > Bandwidth()) {
    port_ = std::make_unique<Resource>(
        simulation,
        Component::with_one_activity(leaf_name(drive, "write_buffer_port"), "write buffer port", 1,
                                     Power(), {"store", {}}, {}, "ssd.write_buffer_bandwidth"));
    port_->arbitrate(flash.spec.queues.arbitration);
  }
  space_.arbitrate(flash.spec.queues.arbitration);
  if (flash.spec.write_pause > Duration())
    pausing_ = &simulation.cause("", "pauses of the write buffer", {"ssd.write_pause"});
}

void BufferMemory::take(const PageAccess& access, std::uint32_t sectors) {
  Arrival& arrival = arrivals_.take();
  arrival.memory = this;
  arrival.access = access;
  arrival.sectors = sectors;
  arrival.place = arriving_.size();
  arriving_.push_back(&arrival);
  space_.monitor().add_bytes(access.size());
  space_.acquire(then<&Arrival::fetch>(&arrival), sectors);
}

void BufferMemory::Arrival::fetch() {
  DataMover& mover = memory->flash_.mover;
  Piece& piece = mover.new_piece(*this, access.size());
  piece.route.from = access.requester;
  piece.route.to = the_controller;
  piece.route.leased = false;
  mover.send(piece);
}

// Steps of the golden section spread even a few pauses over the whole distribution, so that a short
// run shows the same tail as a long one.
Duration BufferMemory::rest_of_pause(Bytes arrived) {
  const SsdSpec& spec = flash_.spec;
  const Instant now = flash_.agenda.now();
  pause_end_ = std::max(pause_end_, now);
  for (since_pause_ += arrived; since_pause_ >= spec.write_pause_interval;
       since_pause_ -= spec.write_pause_interval) {
    pause_rank_ = std::fmod(pause_rank_ + golden_section, 1.0);
    pause_end_ += from_seconds(-std::log1p(-pause_rank_) * to_seconds(spec.write_pause));
  }
  return pause_end_ - now;
}

void BufferMemory::Arrival::delivered(const Piece& piece, Resource* /*held*/) {
  const Duration pause =
      memory->pausing_ == nullptr ? Duration() : memory->rest_of_pause(piece.size);
  if (pause == Duration()) {
    pass_port();
  } else {
    memory->flash_.agenda.after(pause, *memory->pausing_, then<&Arrival::pass_port>(this));
  }
}

void BufferMemory::Arrival::pass_port() {
  if (!memory->port_) {
    store();
    return;
  }
  memory->port_->use(access.size() / memory->flash_.spec.write_buffer_bandwidth, access.size(),
                     then<&Arrival::store>(this));
}

void BufferMemory::Arrival::store() {
  std::vector<Arrival*>& all = memory->arriving_;
  (all[place] = all.back())->place = place;
  all.pop_back();
  memory->keeper_(access, sectors);
  const Piece stored{access.owner, {}, access.size(), {}, {}};
  memory->arrivals_.give_back(*this);
  stored.owner->delivered(stored, nullptr);
}

std::uint64_t BufferMemory::send() {
  ++on_their_way_;
  return sent_++;
}

void BufferMemory::programmed(std::uint64_t number) {
  --on_their_way_;
  for (Flush& flush : flushes_) flush.left -= number < flush.sent_before ? 1 : 0;
  for (; !flushes_.empty() && flushes_.front().left == 0; flushes_.pop_front()) {
    const Agenda::ActingFor flusher(flash_.agenda, flushes_.front().origin);
    flash_.agenda.post(flushes_.front().done);
  }
}

void BufferMemory::when_programmed(Callback done) {
  if (on_their_way_ == 0) {
    flash_.agenda.post(done);
  } else {
    flushes_.push_back({sent_, on_their_way_, done, flash_.agenda.origin()});
  }
}

}  // namespace nearside
