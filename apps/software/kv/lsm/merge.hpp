#pragma once

#include <cstdint>
#include <vector>

#include "apps/software/kv/lsm/policy.hpp"

namespace nearside::lsm {

/// Turns the tables of a compaction into new ones, one at a time, and says what that reads. It
/// takes no simulated time.
class Merge {
 public:
  struct Read {
    Table* table = nullptr;
    Span span;
  };

  /// The work up to the end of one new table.
  struct Step {
    std::vector<Read> reads;
    std::uint64_t entries = 0;
  };

  /// All must outlive it.
  Merge(const Compaction& compaction, const Levels& levels, Bytes table_size, Bytes most_overlap);

  [[nodiscard]] bool is_done() const { return sources_.empty(); }
  /// The builder stays empty if all that was left was dropped.
  Step fill(TableBuilder& builder);
  /// The parts of the value log that only dropped entries pointed to.
  [[nodiscard]] const std::vector<Span>& dead_values() const { return dead_values_; }

 private:
  /// Tables that follow each other.
  struct Source {
    const TableHandle* table = nullptr;
    const TableHandle* end = nullptr;
    std::size_t entry = 0;
    std::uint64_t read_up_to = 0;

    [[nodiscard]] const Entry& head() const { return (*table)->entries[entry]; }
    void note_read(Step& step, std::uint64_t end_offset);
  };

  void advance(std::vector<Source>::iterator source, Step& step);
  bool crosses_too_much(const kv::Key& key);
  [[nodiscard]] bool is_below(const kv::Key& key) const;

  const Compaction& compaction_;
  const Levels& levels_;
  Bytes table_size_;
  Bytes most_overlap_;
  std::vector<Source> sources_;  ///< The newest first.
  const kv::Key* last_key_ = nullptr;
  std::size_t grandparent_ = 0;
  Bytes overlap_;
  std::vector<Span> dead_values_;
};

}  // namespace nearside::lsm
