#pragma once

#include "apps/software/kv/lsm/compactor.hpp"

namespace nearside::lsm {

/// All that changes a store's contents, one call at a time and in their order.
class Writer {
 public:
  Writer(Tree& tree, Compactor& compactor, Bytes capacity)
      : tree_(tree), compactor_(compactor), capacity_(capacity) {}

  // As in Store.
  Outcome write(Context& context, Entry entry, kv::WriteMode mode);
  Outcome flush(Context& context);
  void erase(Context& context, bool overwrites);
  void cut_power(Context& context);
  [[nodiscard]] Bytes used() const;
  [[nodiscard]] Bytes capacity() const { return capacity_; }

  void wait_for_recovery(Context& context);

 private:
  bool find_space(Context& context, const Entry& entry);
  void make_room(Context& context);
  /// Hands the active memtable to the compactor, once that has written the last one.
  void freeze(Context& context);
  void write_out_memtable(Context& context);
  void append(Entry entry, Instant now);
  void make_all_durable(Context& context);
  Memtable surviving_part(const Memtable& memtable);
  void recover(Context& context);

  Tree& tree_;
  Compactor& compactor_;
  Bytes capacity_;
  Gate turn_;
  bool may_have_garbage_ = false;
  std::uint64_t power_cuts_ = 0;
  bool is_recovering_ = false;
  Condition recovered_;
};

}  // namespace nearside::lsm
