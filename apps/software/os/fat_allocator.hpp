#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <utility>
#include <vector>

#include "apps/software/os/extent_map.hpp"
#include "apps/software/os/file_layout.hpp"
#include "platform/api/load.hpp"
#include "platform/api/machine.hpp"
#include "platform/core/random.hpp"

namespace nearside::os {

/// The drives, and how the addresses of storage go round them.
struct Drives {
  std::uint32_t count = 1;
  Bytes chunk;
  Bytes capacity;  ///< Of each.
  /// They are the packages of an SSD, or SSDs, and take requests that span several.
  bool are_flash = false;
  /// What one reads at once at its full rate: a page from each of its planes or disks.
  Bytes stripe = chunk;
  Bytes page = chunk;
  Volume of_packages = {};  ///< If they are packages, it deals their pages.

  static Drives of(const Machine& machine);
};

/// Where a file lies, and how it is to grow.
struct Chain {
  Layout layout = Layout::contiguous;
  std::uint64_t unit_blocks = 1;
  /// Those that it may use. It begins on the one at `turn`.
  std::shared_ptr<const std::vector<std::uint64_t>> drives;
  std::size_t turn = 0;

  ExtentMap extents;
  /// The drive and the block of each part of an allocation table that its changes have yet to
  /// reach.
  std::set<std::pair<std::uint32_t, std::uint64_t>> stale_tables;

  [[nodiscard]] std::uint64_t blocks() const { return extents.end(); }
  /// Whether its units go round its drives.
  [[nodiscard]] bool is_dealt() const {
    return layout == Layout::striped || layout == Layout::random;
  }
  [[nodiscard]] std::uint32_t drive_of_unit(std::uint64_t unit) const;
};

/// Allocates the blocks of all the drives, and turns parts of files into requests.
///
/// As in FAT, each drive begins with a block of directory and a table with an entry for each block.
/// Every node knows those, so only changes to them take time.
class FatAllocator {
 public:
  FatAllocator(Drives drives, Bytes block_size, std::uint64_t seed);

  [[nodiscard]] const Drives& drives() const { return drives_; }
  [[nodiscard]] Bytes block_size() const { return block_size_; }

  /// Grows or shrinks it to hold `size`. False, with its size as it was, if a drive is too full.
  [[nodiscard]] bool resize(Chain& chain, Bytes size);

  /// For the blocks that hold those bytes, in their order.
  [[nodiscard]] std::vector<BlockRequest> requests(const ExtentMap& extents, Access access,
                                                   std::uint64_t offset, Bytes size) const;
  /// The writes that record a file's changes in the tables and in the directory.
  [[nodiscard]] std::vector<BlockRequest> record(Chain& chain) const;

 private:
  void shrink(Chain& chain, std::uint64_t blocks);
  /// Up to `count` more blocks, which are all of one unit.
  Run take(const Chain& chain, std::uint32_t drive, std::uint64_t count);
  void note_change(Chain& chain, std::uint32_t drive, Run run) const;
  void add_requests(std::vector<BlockRequest>& all, Access access, std::uint32_t drive,
                    Run run) const;

  Drives drives_;
  Bytes block_size_;
  Run data_;  ///< The blocks of a drive that follow its table.
  std::vector<BlockMap> maps_;
  Random random_;
};

}  // namespace nearside::os
