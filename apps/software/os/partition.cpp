#include "apps/software/os/partition.hpp"

#include <algorithm>
#include <numeric>

namespace nearside::os {

namespace {

std::uint32_t sharers_at(const Machine& machine, Placement placement) {
  if (placement == Placement::drive) return machine.drives;
  const Tier* tier = machine.find(placement);
  return tier != nullptr && tier->has_dram ? tier->nodes : 1;
}

}  // namespace

Drives Drives::of(const Machine& machine) {
  const Tier* packages = machine.find(Placement::coproc);
  const std::uint32_t count = packages != nullptr ? packages->nodes : machine.drives;
  const Bytes chunk = packages != nullptr ? machine.page_size : machine.drive_chunk;
  return {count,
          chunk,
          chunk * (machine.capacity.value() / chunk.value() / count),
          machine.has_flash,
          machine.page_size * std::max<std::uint64_t>(machine.stripe_pages / count, 1),
          machine.page_size,
          packages != nullptr ? machine.volume() : Volume()};
}

void Drives::add(std::vector<BlockRequest>& all, BlockRequest request, std::uint32_t drive,
                 Bytes largest) const {
  const std::uint64_t unit = chunk.value();
  const std::uint64_t end = request.address + request.size.value();
  for (std::uint64_t place = request.address; place < end; place += request.size.value()) {
    request.size = Bytes(std::min(end - place, unit - (place % unit)));
    request.address = (of_packages.dealt((place / unit * count) + drive) * unit) + (place % unit);
    const bool may_join = are_flash || count == 1 || request.address % unit != 0;
    if (may_join && !all.empty() &&
        all.back().address + all.back().size.value() == request.address &&
        all.back().size + request.size <= largest) {
      all.back().size += request.size;
    } else {
      all.push_back(request);
    }
  }
}

Partition::Partition(const Machine& machine, NodeId node)
    : sharers_(sharers_at(machine, node.placement)),
      index_(node.index),
      chunk_(machine.drive_chunk.value()),
      size_(machine.capacity.value() / sharers_),
      disks_(machine.drives / std::gcd(machine.drives, sharers_) * machine.disks_in_drive),
      has_own_drive_(sharers_ > 1 && sharers_ == machine.drives),
      is_flash_(machine.has_flash && !Machine::is_buffer(node)),
      handles_(is_flash_ ? machine.placement_handles : 0),
      zones_(is_flash_ ? machine.zones : std::nullopt) {
  if (zones_) {
    zones_->count /= sharers_;
    if (is_interleaved() && zones_->most_active > 0)
      zones_->most_active = std::max(zones_->most_active / sharers_, 1U);
  }
  if (!Machine::is_buffer(node)) return;
  sharers_ = 1;
  has_own_drive_ = false;
  size_ = machine.buffers.capacity;
  disks_ = 1;
}

void Partition::add(std::vector<BlockRequest>& all, BlockRequest request, Bytes largest) const {
  const std::uint64_t end = request.address + request.size.value();
  for (; request.address < end; request.address += largest.value()) {
    request.size = std::min(largest, Bytes(end - request.address));
    // An array's chunks mean nothing on a drive of one's own, unless they are its zones.
    if (has_own_drive_ && (!zones_ || request.access == Access::trim)) request.only_drive = index_;
    if (sharers_ == 1 || request.only_drive) {
      all.push_back(request);
    } else {
      add_by_chunks(all, request);
    }
  }
}

std::vector<BlockRequest> Partition::flush() const {
  BlockRequest request{Access::flush, 0, {}};
  if (has_own_drive_) request.only_drive = index_;
  return {request};
}

// In the array's addresses, the other nodes' chunks lie between those of this one.
std::uint64_t Partition::in_array(std::uint64_t address) const {
  if (sharers_ == 1) return address;
  return (((address / chunk_ * sharers_) + index_) * chunk_) + (address % chunk_);
}

void Partition::add_by_chunks(std::vector<BlockRequest>& all, BlockRequest request) const {
  const std::uint64_t end = request.address + request.size.value();
  for (std::uint64_t place = request.address; place < end; place += request.size.value()) {
    request.size = Bytes(std::min(end - place, chunk_ - (place % chunk_)));
    request.address = in_array(place);
    all.push_back(request);
  }
}

}  // namespace nearside::os
