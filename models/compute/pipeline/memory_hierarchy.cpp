#include "models/compute/pipeline/memory_hierarchy.hpp"

namespace nearside::pipeline {

MemoryHierarchy::Level::Level(std::uint64_t blocks, std::uint32_t ways, Bytes size_of_block,
                              Cycle its_latency)
    : sets(blocks, ways),
      block_size(size_of_block),
      shift(exponent_of(size_of_block.value())),
      latency(its_latency) {}

MemoryHierarchy::Level::Level(const CacheSpec& cache)
    : Level(cache.lines(), cache.ways, cache.line_size, cache.latency) {}

MemoryHierarchy::MemoryHierarchy(const PipelineSpec& spec)
    : itlb_(spec.tlb.instruction_entries, spec.tlb.instruction_entries, spec.tlb.page_size,
            spec.tlb.miss_latency),
      dtlb_(spec.tlb.data_entries, spec.tlb.data_entries, spec.tlb.page_size,
            spec.tlb.miss_latency),
      l1i_(spec.l1i),
      l1d_(spec.l1d),
      memory_latency_(spec.memory_latency),
      last_whole_instruction_(spec.l1i.line_size.value() - 4) {
  if (spec.has_l2()) l2_.emplace(spec.l2);
}

[[gnu::noinline]] Cycle MemoryHierarchy::miss_page(Level& tlb, riscv::Address address, Cycle now) {
  return tlb.miss(address).entry.value = now + tlb.latency;
}

[[gnu::noinline]] Cycle MemoryHierarchy::fetch(const riscv::Retired& instruction, Cycle now) {
  return fetch_line(instruction.pc + instruction.length - 1, fetch_line(instruction.pc, now));
}

// Fetching stops at a miss, so it never finds a line or a page that is still on its way.
inline Cycle MemoryHierarchy::fetch_line(riscv::Address address, Cycle now) {
  if (l1i_.start_of_block(address) == fetched_line_) return now;
  fetched_line_ = l1i_.start_of_block(address);
  now = look_up(itlb_, address, now);
  if (l1i_.use(address) != nullptr) return now;
  l1i_.miss(address);
  return fill(l1i_, address, now);
}

[[gnu::noinline]] LruSets::Entry& MemoryHierarchy::miss_data(riscv::Address address, Cycle now) {
  const auto [line, dirty_victim] = l1d_.miss(address);
  line.value = fill(l1d_, address, now);
  if (dirty_victim != LruSets::no_key) write_back(dirty_victim << l1d_.shift);
  return line;
}

inline Cycle MemoryHierarchy::fill(const Level& first_level, riscv::Address address, Cycle now) {
  if (!l2_) {
    traffic_ += first_level.block_size;
    return now + memory_latency_;
  }
  if (const LruSets::Entry* const line = l2_->use(address))
    return std::max(now, line->value) + l2_->latency;
  const auto [line, dirty_victim] = l2_->miss(address);
  line.value = now + memory_latency_;
  traffic_ += l2_->block_size;
  if (dirty_victim != LruSets::no_key) traffic_ += l2_->block_size;
  return line.value + l2_->latency;
}

// It goes through a buffer, so nothing waits for it, and it does not count as an access.
void MemoryHierarchy::write_back(riscv::Address address) {
  if (!l2_) {
    traffic_ += l1d_.block_size;
    return;
  }
  ++write_backs_;
  if (LruSets::Entry* const line = l2_->use(address)) {
    line->is_dirty = true;
    return;
  }
  const auto [line, dirty_victim] = l2_->sets.insert(l2_->block_of(address));
  line.is_dirty = true;
  if (dirty_victim != LruSets::no_key) traffic_ += l2_->block_size;
  const bool needs_rest_of_line = l2_->block_size > l1d_.block_size;
  if (needs_rest_of_line) traffic_ += l2_->block_size;
}

void MemoryHierarchy::invalidate(riscv::Address first, std::uint64_t size) {
  if (size == 0) return;
  const riscv::Address last = first + size - 1;
  l1d_.sets.drop(l1d_.block_of(first), l1d_.block_of(last));
  if (l2_) l2_->sets.drop(l2_->block_of(first), l2_->block_of(last));
}

void MemoryHierarchy::report(riscv::CoreCounts& counts) const {
  counts.memory_traffic = traffic_;
  counts.itlb = {counts.instructions, itlb_.misses};
  counts.l1i = {counts.instructions, l1i_.misses};
  counts.dtlb = {dtlb_.sets.uses(), dtlb_.misses};
  counts.l1d = {l1d_.sets.uses(), l1d_.misses};
  if (l2_) counts.l2 = {l2_->sets.uses() - write_backs_, l2_->misses};
}

}  // namespace nearside::pipeline
