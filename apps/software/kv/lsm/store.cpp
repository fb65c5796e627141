#include "apps/software/kv/lsm/store.hpp"

#include <fmt/format.h>

#include "apps/software/kv/lsm/lookup.hpp"
#include "apps/software/kv/lsm/prefill.hpp"
#include "apps/software/kv/lsm/writer.hpp"

namespace nearside::lsm {

struct Store::Parts {
  Parts(const StoreSpec& spec, const Machine& machine, NodeId node)
      : tree(spec, {machine, node}, machine.find(node.placement)->memory),
        writer(tree, compactor, capacity_of(spec, machine, node.placement)) {}

  Tree tree;
  Compactor compactor{tree};
  Writer writer;
};

Store::Store(const StoreSpec& spec, const Machine& machine, NodeId node)
    : parts_(std::make_unique<Parts>(spec, machine, node)) {}

Store::~Store() = default;

bool Store::prefill(std::uint64_t count, const std::function<kv::Item(std::uint64_t)>& nth) {
  return lsm::prefill(parts_->tree, capacity(), count, nth);
}

Outcome Store::put(Context& context, const kv::Key& key, const kv::Value& value,
                   kv::WriteMode mode) {
  return parts_->writer.write(context, parts_->tree.entry_for({key, value}), mode);
}

Outcome Store::remove(Context& context, const kv::Key& key, kv::WriteMode mode) {
  return parts_->writer.write(context, {key, {}, 0, Entry::Kind::deletion}, mode);
}

Outcome Store::flush(Context& context) {
  return parts_->writer.flush(context);
}

Found Store::get(Context& context, const kv::Key& key, Fetch fetch) {
  parts_->writer.wait_for_recovery(context);
  Lookup lookup(parts_->tree, fetch);
  lookup.get(key);
  parts_->compactor.wake(context);
  return lookup.finish(context);
}

Found Store::scan(Context& context, const kv::KeyRange& range, kv::Direction direction,
                  std::uint64_t limit, Fetch fetch) {
  parts_->writer.wait_for_recovery(context);
  Lookup lookup(parts_->tree, fetch);
  lookup.scan(range, direction, limit);
  return lookup.finish(context);
}

void Store::erase(Context& context, bool overwrites) {
  parts_->writer.erase(context, overwrites);
}

void Store::cut_power(Context& context) {
  parts_->writer.cut_power(context);
}

void Store::settle(Context& context) {
  parts_->compactor.settle(context);
}

void Store::close(Context& context) {
  parts_->compactor.stop(context);
  parts_->tree.files.sync_all(context);
}

std::vector<Metric> Store::tallies() const {
  using kv::tally;
  const StoreCounts& done = counts();
  std::vector<Metric> all{tally("store_user_bytes", done.user_bytes),
                          tally("store_log_bytes", done.log_bytes),
                          tally("store_value_log_bytes", done.value_log_bytes),
                          tally("store_table_bytes", done.table_bytes),
                          tally("store_manifest_bytes", done.manifest_bytes),
                          tally("store_written_bytes", done.log_bytes + done.value_log_bytes +
                                                           done.table_bytes + done.manifest_bytes),
                          tally("store_memtable_flushes", done.memtable_flushes),
                          tally("store_compactions", done.compactions),
                          {"store_stall_s", to_seconds(done.stall_time)},
                          tally("store_block_cache_hits", done.block_cache_hits),
                          tally("store_block_cache_misses", done.block_cache_misses),
                          tally("store_filtered_lookups", done.filtered_lookups),
                          tally("store_used_bytes", used())};
  const std::vector<LevelSize> sizes = levels();
  for (std::size_t level = 0; level < sizes.size(); ++level) {
    all.push_back(tally(fmt::format("store_level{}_files", level), sizes[level].files));
    all.push_back(tally(fmt::format("store_level{}_bytes", level), sizes[level].bytes));
  }
  return all;
}

const StoreCounts& Store::counts() const {
  return parts_->tree.counts;
}

std::vector<LevelSize> Store::levels() const {
  const Levels& levels = parts_->tree.levels;
  std::vector<LevelSize> sizes(levels.count());
  for (std::size_t level = 0; level < sizes.size(); ++level)
    sizes[level] = {levels.files(level), levels.size(level)};
  return sizes;
}

Bytes Store::used() const {
  return parts_->writer.used();
}

Bytes Store::capacity() const {
  return parts_->writer.capacity();
}

}  // namespace nearside::lsm
