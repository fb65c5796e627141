#pragma once

#include <vector>

#include "apps/software/kv/lsm/tree.hpp"

namespace nearside::lsm {

/// One get or scan. It finds its answer at once, noting what it has passed, and then spends the
/// time that reading those takes. So compaction can go on meanwhile.
class Lookup {
 public:
  Lookup(Tree& tree, Fetch fetch) : tree_(tree), fetch_(fetch) {}

  void get(const kv::Key& key);
  /// Over all the partitions of the store.
  void scan(const Trees& trees, kv::KeyRange range, kv::Direction direction, std::uint64_t limit);
  Found finish(Context& context);

 private:
  /// A table that is searched, and the block that must be read of it, if any.
  struct Visit {
    TableHandle table;
    Span block;
  };

  /// Where a scan is in a memtable, a table of level 0 or a deeper level.
  struct Cursor {
    const Memtable* memtable = nullptr;
    const Levels::Sorted* level = nullptr;
    TableHandle table;
    const Entry* entry = nullptr;
    Span block;
  };

  const Entry* search_tables(const kv::Key& key);
  const Entry* search(const TableHandle& table, const kv::Key& key);
  static void add_cursors(std::vector<Cursor>& all, const Tree& tree);
  static const Entry* foremost(const std::vector<Cursor>& all, kv::Direction direction);
  void move(Cursor& cursor, const kv::KeyRange& range, kv::Direction direction);
  void take(const Entry& entry);
  void open(Context& context, const Table& table);
  void read(Context& context, os::CachedFiles::File& file, Span span);

  Tree& tree_;
  Fetch fetch_;
  Found found_;
  std::vector<Visit> visits_;
  std::vector<Span> logged_values_;
  double operations_ = 0;
  Bytes copied_;
};

}  // namespace nearside::lsm
