#include "apps/software/os/extent_allocator.hpp"

#include <algorithm>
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

}  // namespace

ExtentAllocator::ExtentAllocator(const Partition& partition)
    : partition_(partition),
      journal_(journal_of(partition)),
      data_blocks_((partition.size().value() / block_size.value()) - journal_.count),
      map_({0, journal_.first}) {
  map_.give_back({journal_.end(), data_blocks_ - journal_.first});
}

void ExtentAllocator::extend(ExtentMap& file, Span span) {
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
    file.extend({block, 0, run});
    block += run.count;
  }
}

std::vector<Piece> ExtentAllocator::release(ExtentMap& file, Span span) {
  std::vector<Piece> freed = file.remove(blocks_before(span.begin), blocks_before(span.end));
  for (const Piece& piece : freed) map_.give_back(piece.run);
  return freed;
}

void ExtentAllocator::add_requests(std::vector<BlockRequest>& all, Access access,
                                   const ExtentMap& file, Span span) const {
  file.for_each(span.begin / block_size.value(), blocks_before(span.end),
                [&](const Piece& piece) { add_requests(all, access, piece.run); });
}

void ExtentAllocator::add_requests(std::vector<BlockRequest>& all, Access access, Run run) const {
  add_run(all, {access, 0, {}, false, 0, access == Access::read}, run, largest_transfer);
}

std::vector<BlockRequest> ExtentAllocator::journal_write(std::uint64_t blocks, bool forced) {
  blocks = std::min(blocks, journal_.count);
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
