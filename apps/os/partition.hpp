#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "platform/api/load.hpp"
#include "platform/api/machine.hpp"

namespace nearside::os {

/// The storage that is nearest to one node, as addresses from 0: a drive's own disk, or everything
/// for a node that has none.
class Partition {
 public:
  Partition(const Machine& machine, NodeId node)
      : sharers_(node.placement == Placement::drive ? machine.drives : 1),
        index_(node.index),
        chunk_(machine.drive_chunk.value()),
        size_(machine.capacity.value() / sharers_),
        start_(machine.first_address / sharers_),
        disks_(machine.drives / sharers_ * machine.disks_in_drive) {
    if (!machine.is_buffer(node)) return;
    sharers_ = 1;
    size_ = machine.buffers.capacity;
    start_ = 0;
    disks_ = 1;
  }

  [[nodiscard]] Bytes size() const { return size_; }
  /// Over how many it is striped.
  [[nodiscard]] std::uint32_t disks() const { return disks_; }

  /// Adds the requests that carry out one which has an address of the partition.
  void add(std::vector<BlockRequest>& all, BlockRequest request) const {
    if (request.access != Access::flush) request.address += start_;
    if (sharers_ == 1) {
      all.push_back(request);
      return;
    }
    if (request.access == Access::flush) {
      request.only_drive = index_;
      all.push_back(request);
      return;
    }
    const std::uint64_t end = request.address + request.size.value();
    for (std::uint64_t place = request.address; place < end; place += request.size.value()) {
      request.size = Bytes(std::min(end - place, chunk_ - (place % chunk_)));
      request.address = (((place / chunk_ * sharers_) + index_) * chunk_) + (place % chunk_);
      all.push_back(request);
    }
  }

 private:
  std::uint32_t sharers_;
  std::uint32_t index_;
  std::uint64_t chunk_;
  Bytes size_;
  std::uint64_t start_;
  std::uint32_t disks_;
};

}  // namespace nearside::os
