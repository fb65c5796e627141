#include "models/disk/write_buffer.hpp"

#include <algorithm>

namespace nearside::disk {

WriteBuffer::WriteBuffer(Agenda& agenda, const DiskSpec& spec, Resource& bus, Mechanism& mechanism)
    : agenda_(agenda),
      spec_(spec),
      bus_(bus),
      mechanism_(mechanism),
      sector_(spec.layout.sector_size.value()),
      ring_size_(spec.segment_sectors() * sector_) {}

void WriteBuffer::accept(CachedWrite& write) {
  waiting_.push_back(&write);
  admit_writes();
}

void WriteBuffer::flush(Callback done) {
  sealed_below_ = next_serial_;
  flushes_.push_back({next_serial_, done});
  finish_flushes();
}

std::uint64_t WriteBuffer::holds_until(std::uint64_t address) const {
  for (const Run* run : runs_) {
    if (run->begin <= address && address < run->arrived) address = run->arrived;
  }
  return address;
}

void WriteBuffer::admit_writes() {
  while (!waiting_.empty()) {
    CachedWrite& write = *waiting_.front();
    Run* run = run_to_take(write.begin);
    if (run == nullptr) return;
    const std::uint64_t room = ring_size_ - (run->end - run->begin);
    const Bytes size(std::min({write.end - write.begin, room, ring_size_ / 2}));
    if (size == Bytes()) return;
    run->end += size.value();
    write.begin += size.value();
    ++write.pieces_arriving;
    if (write.begin == write.end) waiting_.erase(waiting_.begin());

    const Callback arrive = then<&Piece::arrive>(&pieces_.start({this, &write, run, size}));
    if (write.crosses_bus) {
      bus_.use(size / spec_.bus.bandwidth_of_writes(), size, arrive);
    } else {
      agenda_.post(arrive);
    }
  }
}

WriteBuffer::Run* WriteBuffer::run_to_take(std::uint64_t address) {
  for (Run* run : runs_) {
    if (run->end == address && run->serial >= sealed_below_) return run;
  }
  if (runs_.size() == spec_.cache.write_segments) return nullptr;
  Run& run = run_pool_.take();
  run.buffer = this;
  run.writes = true;
  run.serial = next_serial_++;
  run.begin = run.writing_to = run.arrived = run.end = address;
  return runs_.emplace_back(&run);
}

void WriteBuffer::Piece::arrive() {
  run->arrived += size.value();
  run->write_back();
  if (--write->pieces_arriving == 0 && write->begin == write->end) {
    buffer->pieces_.finish(*this, write->done);
  } else {
    buffer->pieces_.give_back(*this);
  }
}

// Starts the job, or lengthens the one that is under way. Part of a sector costs a turn, so a
// ragged end is left for last, by when a stream will have filled it.
void WriteBuffer::Run::write_back() {
  const std::uint64_t sector = buffer->sector_;
  const auto whole = [sector](std::uint64_t address) { return address - (address % sector); };
  const bool under_way = writing_to != begin;
  std::uint64_t to = std::min(arrived, whole(begin + (buffer->ring_size_ / 2)));
  if (under_way || (whole(begin) == begin && whole(to) > begin)) to = whole(to);
  if (to <= writing_to) return;
  writing_to = to;
  sectors.end = units_to_hold(Bytes(to), Bytes(sector));
  if (under_way) return;
  sectors.begin = begin / sector;
  reads_first = whole(begin) != begin || whole(to) != to;
  buffer->mechanism_.submit(*this);
}

void WriteBuffer::Run::left_medium() {
  begin = writing_to;
  if (begin == end) {
    buffer->close(*this);
  } else {
    write_back();
  }
  buffer->admit_writes();
}

void WriteBuffer::close(Run& run) {
  runs_.erase(std::find(runs_.begin(), runs_.end(), &run));
  run_pool_.give_back(run);
  finish_flushes();
}

void WriteBuffer::finish_flushes() {
  const std::uint64_t oldest = runs_.empty() ? next_serial_ : runs_.front()->serial;
  auto flush = flushes_.begin();
  for (; flush != flushes_.end() && flush->below_serial <= oldest; ++flush) {
    agenda_.post(flush->done);
  }
  flushes_.erase(flushes_.begin(), flush);
}

}  // namespace nearside::disk
