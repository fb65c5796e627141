// The state that a long fill leaves once compaction has caught up: each level is at its limit and
// holds the entries that came before those of the level above, and the last has the rest.

#include "apps/software/kv/lsm/prefill.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include "platform/core/permutation.hpp"

namespace nearside::lsm {
namespace {

using Nth = std::function<kv::Item(std::uint64_t)>;

/// What an entry adds to a table, with its share of the index and the filter. Keys in order are
/// taken to share nothing, which is a little too much.
double bytes_in_table(const StoreSpec& spec, const Entry& entry) {
  constexpr double for_each_block = 33;
  const double own = to_double(format::in_block(entry, {}));
  const double blocks = std::min(1.0, own / to_double(spec.block_size));
  return own + (spec.bloom_bits / 8.0) + (blocks * (for_each_block + to_double(entry.key.size())));
}

/// Whether the keys ascend, or none if the items do not fit.
std::optional<bool> survey(const Tree& tree, Bytes capacity, std::uint64_t count, const Nth& nth) {
  // A table's last block is half empty.
  const double slack = 1 + (to_double(os::ExtentAllocator::block_size) / 2 /
                            to_double(std::min(tree.spec.table_size, tree.spec.memtable_size)));
  bool ascends = true;
  double bytes = 0;
  kv::Key last;
  for (std::uint64_t index = 0; index < count; ++index) {
    Entry entry = tree.entry_for(nth(index));
    bytes += (bytes_in_table(tree.spec, entry) * slack) + to_double(entry.logged_span().size());
    if (bytes > to_double(capacity)) return std::nullopt;
    ascends = ascends && (index == 0 || last < entry.key);
    last = std::move(entry.key);
  }
  return ascends;
}

/// For each level, the index after that of its newest item.
std::vector<std::uint64_t> level_ends(const Tree& tree, std::size_t first_level,
                                      std::uint64_t count, const Nth& nth) {
  std::vector<std::uint64_t> ends(tree.levels.count(), count);
  for (std::size_t level = first_level; level + 1 < ends.size(); ++level) {
    for (double room = limit_of_level(tree.spec, level); count > 0; --count) {
      room -= bytes_in_table(tree.spec, tree.entry_for(nth(count - 1)));
      if (room <= 0) break;
    }
    ends[level + 1] = count;
  }
  return ends;
}

/// Ascending keys stay in the tables that their memtables became. Others have been compacted.
Tables cut_into_tables(Tree& tree, std::deque<Entry> entries, bool ascends) {
  if (!ascends) {
    std::sort(entries.begin(), entries.end(),
              [](const Entry& a, const Entry& b) { return a.key < b.key; });
  }
  Tables tables;
  TableBuilder builder(tree.spec);
  Bytes in_memtable;
  while (!entries.empty()) {
    in_memtable += format::in_memtable(entries.front());
    builder.add(std::move(entries.front()));
    entries.pop_front();
    const bool is_full =
        ascends ? in_memtable > tree.spec.memtable_size : builder.size() >= tree.spec.table_size;
    if (!is_full && !entries.empty()) continue;
    tables.push_back(builder.finish(tree.files.create()));
    in_memtable = {};
  }
  return tables;
}

}  // namespace

bool prefill(Tree& tree, Bytes capacity, std::uint64_t count, const Nth& nth) {
  const std::optional<bool> ascends = survey(tree, capacity, count, nth);
  if (!ascends) return false;
  const std::size_t last_level = tree.levels.count() - 1;
  const std::size_t first_level =
      *ascends ? std::clamp<std::size_t>(tree.spec.deepest_flush, 1, last_level) : 1;
  const std::vector<std::uint64_t> ends = level_ends(tree, first_level, count, nth);
  Random random(count);
  std::uint64_t index = 0;
  for (std::size_t level = last_level; level >= first_level; --level) {
    std::deque<Entry> entries;
    Bytes logged;
    for (; index < ends[level]; ++index) {
      Entry& entry = entries.emplace_back(tree.entry_for(nth(index)));
      entry.log_offset = (tree.value_log->size() + logged).value();
      logged += entry.logged_span().size();
    }

    const Tables tables = cut_into_tables(tree, std::move(entries), *ascends);
    // Compactions have written the tables at different times, and so in different places.
    const Permutation order(tables.size(), random);
    for (std::size_t turn = 0; turn < tables.size(); ++turn) {
      // Values were written between them, and have pushed the older ones out of the page cache.
      const Bytes values =
          os::ExtentAllocator::whole_blocks(Bytes(logged.value() / (tables.size() - turn)));
      tree.files.preload(*tree.value_log, values);
      logged -= values;
      const TableHandle& table = tables[*ascends ? turn : order.at(turn)];
      tree.files.preload(*table->file, table->size);
      tree.open(*table);
      tree.levels.add(level, table);
    }
  }
  return true;
}

}  // namespace nearside::lsm
