#include "apps/software/kv/lsm/compactor.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "apps/software/kv/lsm/policy.hpp"

namespace nearside::lsm {
namespace {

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

Merge::Merge(const Compaction& compaction, const Levels& levels, Bytes table_size,
             Bytes most_overlap)
    : compaction_(compaction),
      levels_(levels),
      table_size_(table_size),
      most_overlap_(most_overlap) {
  const auto add = [this](const TableHandle* first, std::size_t count) {
    if (count > 0) sources_.push_back({first, first + count, 0, 0});
  };
  if (compaction.level == 0) {
    for (const TableHandle& table : compaction.upper) add(&table, 1);
  } else {
    add(compaction.upper.data(), compaction.upper.size());
  }
  add(compaction.lower.data(), compaction.lower.size());
}

Merge::Step Merge::fill(TableBuilder& builder) {
  Step step;
  while (!is_done() && builder.size() < table_size_) {
    const auto source = std::min_element(
        sources_.begin(), sources_.end(),
        [](const Source& a, const Source& b) { return a.head().key < b.head().key; });
    const Entry& entry = source->head();
    if (crosses_too_much(entry.key) && !builder.is_empty()) break;
    const bool is_hidden = last_key_ != nullptr && *last_key_ == entry.key;
    last_key_ = &entry.key;
    if (is_hidden) {
      if (entry.kind == Entry::Kind::logged_value) dead_values_.push_back(entry.logged_span());
    } else if (entry.kind != Entry::Kind::deletion || is_below(entry.key)) {
      builder.add(entry);
    }
    advance(source, step);
  }
  for (Source& source : sources_)
    source.note_read(step, (*source.table)->block_of(source.head()).end);
  return step;
}

void Merge::advance(std::vector<Source>::iterator source, Step& step) {
  ++step.entries;
  if (++source->entry < (*source->table)->entries.size()) return;
  source->note_read(step, (*source->table)->size.value());
  *source = {source->table + 1, source->end, 0, 0};
  if (source->table == source->end) sources_.erase(source);
}

void Merge::Source::note_read(Step& step, std::uint64_t end_offset) {
  if (end_offset == read_up_to) return;
  step.reads.push_back({table->get(), {read_up_to, end_offset}});
  read_up_to = end_offset;
}

bool Merge::crosses_too_much(const kv::Key& key) {
  const Tables& grandparents = compaction_.grandparents;
  for (; grandparent_ < grandparents.size() && grandparents[grandparent_]->largest() < key;
       ++grandparent_) {
    if (last_key_ != nullptr) overlap_ += grandparents[grandparent_]->size;
  }
  if (overlap_ <= most_overlap_) return false;
  overlap_ = {};
  return true;
}

// A deletion must stay while a deeper level may have the key.
bool Merge::is_below(const kv::Key& key) const {
  for (std::size_t level = compaction_.output_level + 1; level < levels_.count(); ++level) {
    if (levels_.spanning(level, key) != nullptr) return true;
  }
  return false;
}

// What a change to the manifest takes, besides the keys that bound each new table.
constexpr Bytes manifest_header{50};
constexpr Bytes manifest_addition{26};
constexpr Bytes manifest_removal{4};

}  // namespace

void Compactor::wake(Context& context) {
  if (is_running_ || is_halted()) return;
  if (!tree_.frozen && !is_reclaiming_ && !tree_.policy.has_work()) return;
  is_running_ = true;
  context.start([this](Context& own) { run(own); });
}

void Compactor::settle(Context& context) {
  wait_until(context, "compaction to end", [this] { return !is_running_; });
}

void Compactor::reclaim(Context& context) {
  is_reclaiming_ = true;
  settle(context);
  is_reclaiming_ = false;
}

void Compactor::stop(Context& context) {
  ++stoppers_;
  progress_.wait_until(context, "compaction to stop", [this] { return !is_running_; });
  --stoppers_;
}

void Compactor::run(Context& context) {
  while (!is_halted()) {
    if (tree_.frozen) {
      flush_memtable(context, true);
      continue;
    }
    std::optional<Compaction> compaction = tree_.policy.next();
    if (!compaction && is_reclaiming_) compaction = tree_.policy.next_to_reclaim();
    if (!compaction) break;
    compact(context, *compaction);
  }
  is_running_ = is_reclaiming_ = false;
  progress_.notify();
}

void Compactor::flush_memtable(Context& context, bool may_go_deep) {
  if (!tree_.frozen) return;
  TableBuilder builder(tree_.spec);
  for (Entry& entry : tree_.frozen->sorted()) builder.add(std::move(entry));
  const auto entries = static_cast<double>(tree_.frozen->records().size());
  // A table must not point to values that a power cut would lose.
  tree_.files.sync(context, *tree_.value_log);
  const TableHandle table = write_table(context, builder, entries * tree_.spec.operations.entry);
  if (!record(context, {table}, 0)) return;
  tree_.levels.add(may_go_deep ? tree_.policy.level_for_flush(*table) : 0, table);
  tree_.frozen.reset();
  ++tree_.counts.memtable_flushes;
}

void Compactor::compact(Context& context, const Compaction& compaction) {
  const StoreCosts& costs = tree_.spec.operations;
  Tables outputs = compaction.is_move ? compaction.upper : Tables();
  Merge merge(compaction, tree_.levels, tree_.spec.table_size, tree_.policy.most_overlap());
  while (!compaction.is_move && !merge.is_done()) {
    // To level 0, because in a deeper one it might lie among the tables that are being written.
    flush_memtable(context, false);
    if (is_halted()) return;
    TableBuilder builder(tree_.spec);
    const Merge::Step step = merge.fill(builder);
    double operations = static_cast<double>(step.entries) * costs.entry;
    for (const Merge::Read& read : step.reads) {
      if (!tree_.open(*read.table))
        tree_.files.read(context, *read.table->file, read.table->tail());
      tree_.files.read(context, *read.table->file, read.span);
      operations += to_double(read.span.size()) * costs.copied_byte;
    }
    if (builder.is_empty()) {
      context.compute(software({{"store.operations.entry", operations}}));
    } else {
      outputs.push_back(write_table(context, builder, operations));
    }
  }
  if (!record(context, outputs, compaction.upper.size() + compaction.lower.size())) return;
  for (const TableHandle& table : compaction.upper) tree_.levels.remove(compaction.level, table);
  for (const TableHandle& table : compaction.lower)
    tree_.levels.remove(compaction.output_level, table);
  for (const TableHandle& table : outputs) tree_.levels.add(compaction.output_level, table);
  for (const Span value : merge.dead_values()) tree_.files.punch(*tree_.value_log, value);
  if (!compaction.is_move) ++tree_.counts.compactions;
}

TableHandle Compactor::write_table(Context& context, TableBuilder& builder, double operations) {
  const StoreCosts& costs = tree_.spec.operations;
  TableHandle table = builder.finish(tree_.files.create());
  context.compute(
      software({{"store.operations.entry", operations},
                {"store.operations.copied_byte", to_double(table->size) * costs.copied_byte},
                {"store.operations.checked_byte", to_double(table->size) * costs.checked_byte}},
               table->size * 2));
  tree_.files.append(*table->file, table->size, context.now());
  tree_.counts.table_bytes += table->size;
  tree_.files.sync(context, *table->file);
  tree_.open(*table);
  return table;
}

bool Compactor::record(Context& context, const Tables& added, std::size_t removed) {
  Bytes size = manifest_header + (manifest_removal * removed);
  for (const TableHandle& table : added) {
    if (table->file->durable_size() < table->size) return false;
    size += manifest_addition + table->smallest().size() + table->largest().size();
  }
  tree_.files.append(*tree_.manifest, size, context.now());
  tree_.counts.manifest_bytes += size;
  tree_.files.sync(context, *tree_.manifest);
  if (tree_.manifest->durable_size() < tree_.manifest->size()) return false;
  tree_.policy.forget_seeks();
  progress_.notify();
  return true;
}

}  // namespace nearside::lsm
