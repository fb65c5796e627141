#include "apps/software/kv/lsm/compactor.hpp"

#include <utility>

#include "apps/software/kv/lsm/merge.hpp"

namespace nearside::lsm {
namespace {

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
      if (!tree_.open(*read.table)) {
        tree_.files.open(context, *read.table->file);
        tree_.files.read(context, *read.table->file, read.table->tail());
      }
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
  tree_.replace(compaction, outputs);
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
