#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "isa/riscv/timing.hpp"
#include "models/compute/pipeline/cycle.hpp"
#include "models/compute/pipeline/lru_sets.hpp"
#include "models/compute/pipeline/pipeline_spec.hpp"

namespace nearside::pipeline {

/// A core's TLBs and caches, and the latency of the memory behind them. Any number of misses can be
/// outstanding, and an access to a line or a page that is on its way waits for it.
///
/// Its times leave out the latency of a hit in the first level, which the pipeline adds.
class MemoryHierarchy {
 public:
  explicit MemoryHierarchy(const PipelineSpec& spec);

  /// When the bytes of an instruction are in the first level, if they are asked for `now`.
  Cycle fetch(const riscv::Retired& instruction, Cycle now);

  /// Fetches an instruction that takes no time to find: it hits, and lies in the page of the one
  /// before. If this returns false, `fetch` does the rest.
  bool try_fetch(const riscv::Retired& instruction) {
    const riscv::Address pc = instruction.pc;
    if (riscv::mostly(pc - fetched_line_ <= last_whole_instruction_)) return true;
    const std::uint64_t line_size = l1i_.block_size.value();
    if (pc - fetched_line_ >= line_size && !try_fetch_line(l1i_.start_of_block(pc))) return false;
    return pc - fetched_line_ + instruction.length <= line_size ||
           try_fetch_line(fetched_line_ + line_size);
  }

  /// When a data address is translated.
  Cycle translate(riscv::Address address, Cycle now) { return look_up(dtlb_, address, now); }

  /// When the line of a translated address is in the first level.
  Cycle access(riscv::Address address, bool writes, Cycle now) {
    LruSets::Entry* line = l1d_.use(address);
    if (riscv::rarely(line == nullptr)) line = &miss_data(address, now);
    if (writes) line->is_dirty = true;
    return std::max(now, line->value);
  }

  /// Drops from the data caches the lines that a device has written to.
  void invalidate(riscv::Address first, std::uint64_t size);

  /// Fills in the misses and the traffic. Every instruction counts as one access of its side.
  void report(riscv::CoreCounts& counts) const;

 private:
  /// A cache or a TLB. The value of an entry is the cycle at which it arrives.
  struct Level {
    Level(std::uint64_t blocks, std::uint32_t ways, Bytes size_of_block, Cycle its_latency);
    explicit Level(const CacheSpec& cache);

    [[nodiscard]] std::uint64_t block_of(riscv::Address address) const { return address >> shift; }
    [[nodiscard]] riscv::Address start_of_block(riscv::Address address) const {
      return address & (0 - block_size.value());
    }
    LruSets::Entry* use(riscv::Address address) { return sets.use(block_of(address)); }
    LruSets::Insertion miss(riscv::Address address) {
      ++misses;
      return sets.insert(block_of(address));
    }

    LruSets sets;
    Bytes block_size;
    unsigned shift;
    Cycle latency;  ///< Of a cache's hit, or of a TLB's miss.
    std::uint64_t misses = 0;
  };

  static Cycle look_up(Level& tlb, riscv::Address address, Cycle now) {
    const LruSets::Entry* const page = tlb.use(address);
    return riscv::rarely(page == nullptr) ? miss_page(tlb, address, now)
                                          : std::max(now, page->value);
  }

  bool try_fetch_line(riscv::Address line) {
    const bool changes_page = (line ^ fetched_line_) >= itlb_.block_size.value();
    if (riscv::rarely(changes_page || l1i_.use(line) == nullptr)) return false;
    fetched_line_ = line;
    return true;
  }

  static Cycle miss_page(Level& tlb, riscv::Address address, Cycle now);
  Cycle fetch_line(riscv::Address address, Cycle now);
  LruSets::Entry& miss_data(riscv::Address address, Cycle now);
  /// When a line that the first level lacks arrives there.
  Cycle fill(const Level& first_level, riscv::Address address, Cycle now);
  void write_back(riscv::Address address);

  Level itlb_, dtlb_, l1i_, l1d_;
  std::optional<Level> l2_;
  Cycle memory_latency_;
  riscv::Address fetched_line_ = riscv::Address{1} << 63U;  ///< Its start. No code is at this one.
  std::uint64_t last_whole_instruction_;  ///< The last place in a line with room for a long one.
  std::uint64_t write_backs_ = 0;         ///< To the second level.
  Bytes traffic_;
};

}  // namespace nearside::pipeline
