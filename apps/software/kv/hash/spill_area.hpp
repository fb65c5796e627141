#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "apps/software/os/block_map.hpp"
#include "apps/software/os/partition.hpp"

namespace nearside::hashtable {

/// Where a record lies in storage.
struct Slot {
  std::uint64_t address = 0;
  Bytes size;
};

/// A partition, handed out by the byte. Each slot follows the last, so that a spill is one write,
/// and what is freed is used again on the next time round. Nothing has to be compacted.
class SpillArea {
 public:
  explicit SpillArea(const os::Partition& partition)
      : partition_(partition), map_({0, partition.size().value()}) {}

  [[nodiscard]] Bytes free() const { return Bytes(map_.free_blocks()); }

  /// That much must be free, though not in one piece.
  Slot take(Bytes size);
  void give_back(Slot slot);
  void clear() { *this = SpillArea(partition_); }

  /// Neighbours share a request.
  [[nodiscard]] std::vector<BlockRequest> requests(Access access,
                                                   const std::vector<Slot>& slots) const;
  /// For every byte that has held a record.
  [[nodiscard]] std::vector<BlockRequest> sweep(Access access) const;
  [[nodiscard]] std::vector<BlockRequest> flush() const { return partition_.flush(); }

 private:
  using Runs = std::vector<os::Run>;

  [[nodiscard]] Runs runs_of(Slot slot) const;
  [[nodiscard]] std::vector<BlockRequest> cover(Access access, const Runs& runs) const;

  os::Partition partition_;
  os::BlockMap map_;
  std::unordered_map<std::uint64_t, Runs> scattered_;  ///< The slots in pieces, by address.
  std::uint64_t next_ = 0;
  std::uint64_t high_water_ = 0;
};

}  // namespace nearside::hashtable
