#pragma once

#include <cstdint>
#include <vector>

#include "apps/software/os/extent_map.hpp"
#include "apps/software/os/partition.hpp"
#include "apps/software/os/span_set.hpp"

namespace nearside::os {

/// Lays files out as ext4 lays out large ones: each allocation follows the last, and a journal lies
/// in the middle of the partition.
class ExtentAllocator {
 public:
  static constexpr Bytes block_size{4096};

  explicit ExtentAllocator(const Partition& partition);

  static Bytes whole_blocks(Bytes size) { return block_size * units_to_hold(size, block_size); }
  [[nodiscard]] Bytes allocated() const { return block_size * (data_blocks_ - map_.free_blocks()); }
  [[nodiscard]] Bytes capacity() const { return block_size * data_blocks_; }

  /// For a file that grows by the span. Throws SimulationError if the partition is full.
  void extend(ExtentMap& file, Span span);
  /// Frees the blocks that begin in the span, and returns where they lay.
  std::vector<Piece> release(ExtentMap& file, Span span);

  /// For the blocks that hold the span, leaving out holes.
  void add_requests(std::vector<BlockRequest>& all, Access access, const ExtentMap& file,
                    Span span) const;
  /// For blocks of the partition.
  void add_requests(std::vector<BlockRequest>& all, Access access, Run run) const;
  /// Writes the next blocks of the journal, or all of it.
  std::vector<BlockRequest> journal_write(std::uint64_t blocks, bool forced);
  [[nodiscard]] std::vector<BlockRequest> flush() const { return partition_.flush(); }
  /// Writes over every block that has held data since the last call.
  std::vector<BlockRequest> wipe();

 private:
  void add_run(std::vector<BlockRequest>& all, BlockRequest kind, Run run, Bytes largest) const;

  Partition partition_;
  Run journal_;
  std::uint64_t data_blocks_;
  BlockMap map_;
  std::uint64_t goal_ = 0;
  std::uint64_t high_water_ = 0;
  std::uint64_t journal_head_ = 0;
};

}  // namespace nearside::os
