#pragma once

#include <optional>

#include "apps/software/kv/lsm/memtable.hpp"
#include "apps/software/kv/lsm/policy.hpp"
#include "apps/software/kv/lsm/store.hpp"

namespace nearside::lsm {

/// What the writers, the readers and the compactor of one store share. It changes only between
/// calls on a Context, so it needs no lock.
struct Tree {
  Tree(const StoreSpec& store_spec, const os::Partition& partition, Bytes memory)
      : spec(store_spec), files(spec.page_cache, partition, memory - spec.own_memory()) {}

  /// Keeps the table's index and filter in memory, and returns whether they were there.
  bool open(const Table& table) { return open_tables.use(table.file->number(), {0, 1}); }

  /// Where the value is to go.
  [[nodiscard]] Entry entry_for(kv::Item item) const {
    const bool is_logged = spec.has_value_log && item.value.size >= spec.value_log_threshold;
    return {std::move(item.key), std::move(item.value), 0,
            is_logged ? Entry::Kind::logged_value : Entry::Kind::value};
  }

  const StoreSpec& spec;
  os::CachedFiles files;
  os::CachedFiles::Handle value_log = files.create();
  os::CachedFiles::Handle manifest = files.create();
  Memtable active{files.create()};
  std::optional<Memtable> frozen;  ///< A full one, until it is a table.
  /// Always as the durable part of the manifest has them.
  Levels levels{spec.levels};
  CompactionPolicy policy{spec, levels};
  os::RangeCache block_cache{spec.block_cache};
  os::RangeCache open_tables{Bytes(spec.open_tables)};  ///< Each counts as one byte.
  StoreCounts counts;
};

inline double to_double(Bytes size) {
  return static_cast<double>(size.value());
}

}  // namespace nearside::lsm
