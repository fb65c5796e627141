#pragma once

#include <cstdint>
#include <vector>

#include "platform/api/load.hpp"
#include "platform/api/machine.hpp"

namespace nearside::os {

/// The storage that is nearest to one node, as addresses from 0: a drive's own disk, or else an
/// equal part of everything.
class Partition {
 public:
  Partition(const Machine& machine, NodeId node);

  [[nodiscard]] Bytes size() const { return size_; }
  /// Over how many it is striped.
  [[nodiscard]] std::uint32_t disks() const { return disks_; }

  /// Adds the requests that carry out one which has an address of the partition. None is larger
  /// than `largest`.
  void add(std::vector<BlockRequest>& all, BlockRequest request, Bytes largest) const;
  [[nodiscard]] std::vector<BlockRequest> flush() const;

 private:
  void add_by_chunks(std::vector<BlockRequest>& all, BlockRequest request) const;

  std::uint32_t sharers_;
  std::uint32_t index_;
  std::uint64_t chunk_;
  Bytes size_;
  std::uint64_t start_;
  std::uint32_t disks_;
  bool has_own_drive_;
};

}  // namespace nearside::os
