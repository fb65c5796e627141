#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "apps/software/kv/lsm/entry.hpp"
#include "apps/software/kv/lsm/store_spec.hpp"
#include "apps/software/os/cached_files.hpp"

namespace nearside::lsm {

/// A sorted file: blocks of entries, and then a filter and an index. It is never empty.
struct Table {
  struct Block {
    std::size_t end_entry = 0;
    std::uint64_t end_offset = 0;
  };

  std::vector<Entry> entries;
  std::vector<Block> blocks;
  Bytes size;
  bool has_garbage = false;  ///< A deletion, or two versions of a key.
  os::CachedFiles::Handle file;
  std::uint64_t seeks_left = 0;  ///< Until it is compacted for being searched in vain.

  [[nodiscard]] const kv::Key& smallest() const { return entries.front().key; }
  [[nodiscard]] const kv::Key& largest() const { return entries.back().key; }
  [[nodiscard]] bool overlaps(const kv::Key& first, const kv::Key& last) const {
    return smallest() <= last && first <= largest();
  }

  /// The newest version of the first key that is not below this one, which must not be past all.
  [[nodiscard]] const Entry& at_or_after(const kv::Key& key) const;
  /// The newest version of the key that a scan of the range comes to first, or null.
  [[nodiscard]] const Entry* first_in(const kv::KeyRange& range, kv::Direction direction) const;

  /// For one of its own entries.
  [[nodiscard]] Span block_of(const Entry& entry) const;
  /// The filter and the index.
  [[nodiscard]] Span tail() const { return {blocks.back().end_offset, size.value()}; }
};

using TableHandle = std::shared_ptr<Table>;

/// Works out the blocks and the size of a table from its entries, which must come in order.
class TableBuilder {
 public:
  explicit TableBuilder(const StoreSpec& spec) : spec_(spec) {}

  void add(Entry entry);
  [[nodiscard]] bool is_empty() const { return table_.entries.empty(); }
  /// Of the blocks that are complete.
  [[nodiscard]] Bytes size() const { return table_.size; }
  /// Starts afresh. The caller writes the table's size to its file.
  TableHandle finish(os::CachedFiles::Handle file);

 private:
  void end_block();

  const StoreSpec& spec_;
  Table table_;
  Bytes block_;
  Bytes index_;
  std::uint64_t entries_in_block_ = 0;
};

}  // namespace nearside::lsm
