#pragma once

#include <optional>
#include <vector>

#include "apps/software/kv/lsm/levels.hpp"

namespace nearside::lsm {

/// Tables of one level, to be merged with those that they overlap in the next.
struct Compaction {
  std::size_t level = 0;
  std::size_t output_level = 0;  ///< The next, or the same to clear the last level of garbage.
  Tables upper;
  Tables lower;
  Tables grandparents;   ///< What they overlap two levels down.
  bool is_move = false;  ///< The one table changes its level, and is not rewritten.
};

/// Chooses what to compact, by LevelDB's rules.
class CompactionPolicy {
 public:
  CompactionPolicy(const StoreSpec& spec, const Levels& levels)
      : spec_(spec), levels_(levels), last_compacted_(spec.levels) {}

  /// A table ends once it overlaps this much two levels down, which bounds its own compaction.
  [[nodiscard]] Bytes most_overlap() const { return spec_.table_size * 10; }
  [[nodiscard]] std::size_t level_for_flush(const Table& table) const;

  /// A look-up has searched the table, and has had to go on to another.
  void charge_seek(std::size_t level, const TableHandle& table);
  /// Call it whenever the levels change.
  void forget_seeks() { much_sought_.reset(); }

  [[nodiscard]] bool has_work() const { return fullest_level() || much_sought_; }
  /// For the level that is furthest over its limit, or else for a table that is much sought.
  std::optional<Compaction> next();
  /// One step towards having everything in one level, without garbage.
  std::optional<Compaction> next_to_reclaim();

 private:
  struct Sought {
    std::size_t level = 0;
    TableHandle table;
  };

  [[nodiscard]] std::optional<std::size_t> fullest_level() const;
  [[nodiscard]] TableHandle next_in_turn(std::size_t level) const;
  [[nodiscard]] Tables all_overlapping(std::size_t level, Tables tables) const;
  Compaction around(std::size_t level, const TableHandle& table);

  const StoreSpec& spec_;
  const Levels& levels_;
  std::vector<std::optional<kv::Key>> last_compacted_;  ///< By level.
  std::optional<Sought> much_sought_;
};

}  // namespace nearside::lsm
