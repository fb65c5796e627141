#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "apps/software/os/extent_map.hpp"
#include "platform/core/parameters.hpp"

namespace nearside::os {

struct MetadataSpec {
  bool is_enabled = false;
  Bytes inode_size;
  Bytes directory_entry;
  Bytes largest_extent;

  void declare(Parameters& keys);
};

/// Where ext4 keeps the inodes, extent trees and block bitmaps of the files of one directory, and
/// which of those blocks have changed. It takes no time, and no blocks from the files.
class FileMetadata {
 public:
  using Blocks = std::set<std::uint64_t>;

  /// The blocks that have changed since the last transaction.
  struct Transaction {
    Blocks changed;
    Blocks to_read;  ///< The bitmaps in which blocks were freed. A fresh one needs no reading.
  };

  FileMetadata(const MetadataSpec& spec, std::uint64_t partition_blocks)
      : spec_(spec), partition_blocks_(partition_blocks) {}

  /// Gives the file the lowest free inode.
  std::uint64_t add_file(std::uint64_t name);
  void remove_file(std::uint64_t name, std::uint64_t inode);
  /// The file has been written from its block `first` up to `last`.
  void note_growth(std::uint64_t inode, const ExtentMap& file, std::uint64_t first,
                   std::uint64_t last);
  void note_freed(Run run);

  [[nodiscard]] std::uint64_t directory_block(std::uint64_t name) const;
  [[nodiscard]] std::uint64_t inode_block(std::uint64_t inode) const;
  /// The leaf of the extent tree that maps a block of the file. None if the inode does.
  [[nodiscard]] std::optional<std::uint64_t> extent_block(const ExtentMap& file,
                                                          std::uint64_t block) const;

  Transaction end_transaction();

 private:
  void add_bitmaps(Blocks& blocks, Run run) const;

  MetadataSpec spec_;
  std::uint64_t partition_blocks_;
  std::uint64_t inodes_ = 0;  ///< The most that were ever in use.
  std::set<std::uint64_t> free_inodes_;
  Transaction running_;
};

}  // namespace nearside::os
