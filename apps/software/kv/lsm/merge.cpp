#include "apps/software/kv/lsm/merge.hpp"

#include <algorithm>

namespace nearside::lsm {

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

}  // namespace nearside::lsm
