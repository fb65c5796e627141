#include "apps/software/kv/lsm/policy.hpp"

#include <algorithm>
#include <utility>

namespace nearside::lsm {
namespace {

/// In tables: how large a compaction may grow by taking more of the upper level.
constexpr std::uint64_t widest_compaction = 25;

std::pair<kv::Key, kv::Key> bounds_of(const Tables& tables) {
  std::pair bounds{tables.front()->smallest(), tables.front()->largest()};
  for (const TableHandle& table : tables) {
    bounds.first = std::min(bounds.first, table->smallest());
    bounds.second = std::max(bounds.second, table->largest());
  }
  return bounds;
}

Tables under(const Levels& levels, std::size_t level, const Tables& tables) {
  const auto [first, last] = bounds_of(tables);
  return levels.overlapping(level, first, last);
}

Tables inputs_of(const Compaction& compaction) {
  Tables all = compaction.upper;
  all.insert(all.end(), compaction.lower.begin(), compaction.lower.end());
  return all;
}

}  // namespace

std::size_t CompactionPolicy::level_for_flush(const Table& table) const {
  const auto in = [&](std::size_t level) {
    return levels_.overlapping(level, table.smallest(), table.largest());
  };
  std::size_t level = 0;
  if (!in(0).empty()) return level;
  const std::size_t deepest = std::min<std::size_t>(spec_.deepest_flush, levels_.count() - 1);
  while (level < deepest && in(level + 1).empty() && size_of(in(level + 2)) <= most_overlap())
    ++level;
  return level;
}

void CompactionPolicy::charge_seek(std::size_t level, const TableHandle& table) {
  if (!spec_.compacts_for_seeks) return;
  if (table->seeks_left > 0) --table->seeks_left;
  if (table->seeks_left == 0 && !much_sought_) much_sought_ = {level, table};
}

std::optional<std::size_t> CompactionPolicy::fullest_level() const {
  std::size_t fullest = 0;
  double highest = static_cast<double>(levels_.files(0)) / spec_.level0.compact_at;
  for (std::size_t level = 1; level + 1 < levels_.count(); ++level) {
    const double score =
        static_cast<double>(levels_.size(level).value()) / limit_of_level(spec_, level);
    if (score > highest) {
      fullest = level;
      highest = score;
    }
  }
  return highest >= 1 ? std::optional(fullest) : std::nullopt;
}

// Compactions go round a level's keys.
TableHandle CompactionPolicy::next_in_turn(std::size_t level) const {
  const std::optional<kv::Key>& last = last_compacted_[level];
  if (level == 0) {
    const auto turn = [&last](const TableHandle& table) {
      return std::pair<bool, const kv::Key&>(last && table->largest() <= *last, table->smallest());
    };
    return *std::min_element(levels_.level0().begin(), levels_.level0().end(),
                             [&turn](const auto& a, const auto& b) { return turn(a) < turn(b); });
  }
  const Levels::Sorted& tables = levels_.sorted(level);
  const auto next = last ? tables.upper_bound(*last) : tables.end();
  return (next == tables.end() ? tables.begin() : next)->second;
}

// In level 0, an older version that stayed behind would hide the newer one that went down.
Tables CompactionPolicy::all_overlapping(std::size_t level, Tables tables) const {
  tables = under(levels_, level, tables);
  for (std::size_t known = 0; level == 0 && tables.size() > known;) {
    known = tables.size();
    tables = under(levels_, level, tables);
  }
  return tables;
}

Compaction CompactionPolicy::around(std::size_t level, const TableHandle& table) {
  Compaction plan{level, level + 1, all_overlapping(level, {table}), {}, {}, false};
  plan.lower = under(levels_, level + 1, plan.upper);
  if (!plan.lower.empty()) {
    Tables wider = all_overlapping(level, inputs_of(plan));
    if (size_of(wider) + size_of(plan.lower) < spec_.table_size * widest_compaction &&
        under(levels_, level + 1, wider).size() == plan.lower.size()) {
      plan.upper = std::move(wider);
    }
  }
  plan.grandparents = under(levels_, level + 2, inputs_of(plan));
  plan.is_move =
      plan.upper.size() == 1 && plan.lower.empty() && size_of(plan.grandparents) <= most_overlap();
  last_compacted_[level] = bounds_of(plan.upper).second;
  return plan;
}

std::optional<Compaction> CompactionPolicy::next() {
  if (const auto level = fullest_level()) return around(*level, next_in_turn(*level));
  if (much_sought_) return around(much_sought_->level, much_sought_->table);
  return std::nullopt;
}

std::optional<Compaction> CompactionPolicy::next_to_reclaim() {
  std::size_t deepest = levels_.count() - 1;
  while (deepest > 1 && levels_.files(deepest) == 0) --deepest;
  for (std::size_t level = 0; level < deepest; ++level) {
    if (levels_.files(level) > 0) return around(level, next_in_turn(level));
  }
  for (const auto& [largest, table] : levels_.sorted(deepest)) {
    if (table->has_garbage) return Compaction{deepest, deepest, {table}, {}, {}, false};
  }
  return std::nullopt;
}

}  // namespace nearside::lsm
