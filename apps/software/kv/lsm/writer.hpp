#pragma once

#include <memory>
#include <vector>

#include "apps/software/kv/lsm/compactor.hpp"

namespace nearside::lsm {

/// All that changes a partition's contents, one call at a time and in their order.
class Writer {
 public:
  /// The `capacity` is that of all the `trees` together.
  Writer(Tree& tree, const Trees& trees, Bytes capacity)
      : tree_(tree), trees_(trees), capacity_(capacity) {}

  [[nodiscard]] Compactor& compactor() { return compactor_; }

  // As in Store.
  Outcome write(Context& context, Entry entry, kv::WriteMode mode);
  Outcome flush(Context& context);
  /// Compacts all garbage away, for another partition that lacks space.
  void reclaim(Context& context);

  /// Writes in progress end with `power_lost`.
  void lose_power() { ++power_cuts_; }
  /// Waits for the earlier writes. Later ones wait for as long as the result lives.
  [[nodiscard]] std::unique_ptr<Gate::Pass> hold_writes(Context& context);
  // These need the writes held, and the compactor stopped.
  void clear();
  /// Drops what a power cut has cost its logs, and returns the files that `recover` must read.
  std::vector<os::CachedFiles::Handle> drop_lost_writes();
  void recover(Context& context, const std::vector<os::CachedFiles::Handle>& replayed);

 private:
  bool find_space(Context& context, const Entry& entry);
  void drop_garbage(Context& context);
  void make_room(Context& context);
  /// Hands the active memtable to the compactor, once that has written the last one.
  void freeze(Context& context);
  void write_out_memtable(Context& context);
  void append(Entry entry, Instant now);
  void make_all_durable(Context& context);
  Memtable surviving_part(const Memtable& memtable);

  Tree& tree_;
  const Trees& trees_;
  Compactor compactor_{tree_};
  Bytes capacity_;
  Gate turn_;
  bool may_have_garbage_ = false;
  std::uint64_t power_cuts_ = 0;
};

}  // namespace nearside::lsm
