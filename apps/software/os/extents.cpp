#include "apps/software/os/extents.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "platform/core/error.hpp"

namespace nearside::os {
namespace {

constexpr Bytes largest_journal{std::uint64_t{128} << 20U};
constexpr Bytes largest_transfer{std::uint64_t{1} << 20U};
constexpr Bytes largest_wipe{std::uint64_t{256} << 20U};

std::uint64_t blocks_before(std::uint64_t offset) {
  return units_to_hold(Bytes(offset), ExtentAllocator::block_size);
}

Run journal_of(const Partition& partition) {
  const std::uint64_t blocks = partition.size().value() / ExtentAllocator::block_size.value();
  return {blocks / 2, std::min(blocks / 64, blocks_before(largest_journal.value()))};
}

/// The first run that ends after the block.
template <class Map>
auto run_after(Map& file, std::uint64_t block) {
  const auto next = file.upper_bound(block);
  if (next == file.begin()) return next;
  const auto before = std::prev(next);
  return before->first + before->second.count > block ? before : next;
}

}  // namespace

ExtentAllocator::ExtentAllocator(const Partition& partition)
    : partition_(partition),
      journal_(journal_of(partition)),
      data_blocks_((partition.size().value() / block_size.value()) - journal_.count),
      map_({0, journal_.first}) {
  map_.give_back({journal_.end(), data_blocks_ - journal_.first});
}

void ExtentAllocator::extend(Extents& file, Span span) {
  const std::uint64_t end = blocks_before(span.end);
  for (std::uint64_t block = blocks_before(span.begin); block < end;) {
    if (map_.free_blocks() < end - block) {
      throw SimulationError(
          "a compaction needs more storage than is left; lower store.capacity to leave it more");
    }
    const std::optional<Run> whole = map_.take_from(goal_, end - block);
    const Run run = whole ? *whole : map_.take_near(goal_, end - block);
    goal_ = run.end();
    high_water_ = std::max(high_water_, goal_);
    const auto last = file.rbegin();
    if (!file.empty() && last->first + last->second.count == block &&
        last->second.end() == run.first) {
      last->second.count += run.count;
    } else {
      file.emplace_hint(file.end(), block, run);
    }
    block += run.count;
  }
}

void ExtentAllocator::release(Extents& file, Span span) {
  const std::uint64_t first = blocks_before(span.begin);
  const std::uint64_t end = blocks_before(span.end);
  if (first >= end) return;
  for (auto next = run_after(file, first); next != file.end() && next->first < end;) {
    const auto [block, run] = *next;
    next = file.erase(next);
    const std::uint64_t from = std::max(first, block) - block;
    const std::uint64_t to = std::min(end - block, run.count);
    map_.give_back({run.first + from, to - from});
    if (from > 0) file.emplace_hint(next, block, Run{run.first, from});
    if (to < run.count) file.emplace_hint(next, block + to, Run{run.first + to, run.count - to});
  }
}

void ExtentAllocator::add_requests(std::vector<BlockRequest>& all, Access access,
                                   const Extents& file, Span span) const {
  const std::uint64_t first = span.begin / block_size.value();
  const std::uint64_t end = blocks_before(span.end);
  for (auto next = run_after(file, first); next != file.end() && next->first < end; ++next) {
    const std::uint64_t from = std::max(first, next->first) - next->first;
    const std::uint64_t to = std::min(end - next->first, next->second.count);
    add_run(all, {access, 0, {}, false, 0, access == Access::read},
            {next->second.first + from, to - from}, largest_transfer);
  }
}

std::vector<BlockRequest> ExtentAllocator::journal_write(std::uint64_t blocks, bool forced) {
  if (journal_head_ + blocks > journal_.count) journal_head_ = 0;
  std::vector<BlockRequest> all;
  add_run(all, {Access::write, 0, {}, forced}, {journal_.first + journal_head_, blocks},
          largest_transfer);
  journal_head_ += blocks;
  return all;
}

std::vector<BlockRequest> ExtentAllocator::wipe() {
  std::vector<BlockRequest> all;
  add_run(all, {Access::write, 0, {}}, {0, std::exchange(high_water_, 0)}, largest_wipe);
  goal_ = 0;
  return all;
}

void ExtentAllocator::add_run(std::vector<BlockRequest>& all, BlockRequest kind, Run run,
                              Bytes largest) const {
  kind.address = run.first * block_size.value();
  kind.size = block_size * run.count;
  partition_.add(all, kind, largest);
}

}  // namespace nearside::os
