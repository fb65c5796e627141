#include "apps/software/os/fat_allocator.hpp"

#include <algorithm>
#include <iterator>

namespace nearside::os {
namespace {

constexpr std::uint64_t table_entry_size = 4;
constexpr std::uint64_t directory_blocks = 1;
/// A fragment is followed by a gap of one block up to this many units.
constexpr std::uint64_t widest_gap = 8;
constexpr Bytes largest_request{std::uint64_t{1} << 20U};

Run data_blocks(const Drives& drives, Bytes block_size) {
  const std::uint64_t blocks = drives.capacity.value() / block_size.value();
  const Bytes head = (block_size * directory_blocks) + Bytes(blocks * table_entry_size);
  // From a whole chunk on, so that a unit of that size is one request.
  const Bytes head_size = drives.chunk * units_to_hold(head, drives.chunk);
  const std::uint64_t first = std::min(units_to_hold(head_size, block_size), blocks);
  return {first, blocks - first};
}

/// The last block that a file has on a drive, if it has one among its last pieces.
std::optional<std::uint64_t> last_block_on(const Chain& chain, std::uint32_t drive) {
  const std::vector<Piece>& pieces = chain.extents.pieces();
  const std::size_t looked_at = std::min(pieces.size(), 2 * chain.drives->size());
  const auto end = std::next(pieces.rbegin(), static_cast<std::ptrdiff_t>(looked_at));
  const auto found = std::find_if(pieces.rbegin(), end,
                                  [drive](const Piece& piece) { return piece.drive == drive; });
  return found == end ? std::nullopt : std::optional(found->run.end() - 1);
}

}  // namespace

Drives Drives::of(const Machine& machine) {
  const Tier* packages = machine.find(Placement::coproc);
  const std::uint32_t count = packages != nullptr ? packages->nodes : machine.drives;
  const Bytes chunk = packages != nullptr ? machine.page_size : machine.drive_chunk;
  return {count,
          chunk,
          chunk * (machine.capacity.value() / chunk.value() / count),
          machine.has_flash,
          machine.page_size * std::max<std::uint64_t>(machine.stripe_pages / count, 1),
          machine.page_size,
          packages != nullptr ? machine.volume() : Volume()};
}

std::uint32_t Chain::drive_of_unit(std::uint64_t unit) const {
  return static_cast<std::uint32_t>((*drives)[(turn + (is_dealt() ? unit : 0)) % drives->size()]);
}

FatAllocator::FatAllocator(Drives drives, Bytes block_size, std::uint64_t seed)
    : drives_(drives),
      block_size_(block_size),
      data_(data_blocks(drives, block_size)),
      maps_(drives.count, BlockMap(data_)),
      random_(seed) {}

bool FatAllocator::resize(Chain& chain, Bytes size) {
  const std::uint64_t wanted = units_to_hold(size, block_size_);
  const std::uint64_t before = chain.blocks();
  shrink(chain, wanted);
  for (std::uint64_t have = before; have < wanted; have = chain.blocks()) {
    const std::uint32_t drive = chain.drive_of_unit(have / chain.unit_blocks);
    if (maps_[drive].free_blocks() == 0) {
      shrink(chain, before);
      return false;
    }
    const std::uint64_t rest_of_unit = chain.unit_blocks - (have % chain.unit_blocks);
    const Run run = take(
        chain, drive,
        chain.layout == Layout::contiguous ? wanted - have : std::min(wanted - have, rest_of_unit));
    note_change(chain, drive, run);
    chain.extents.extend({have, drive, run});
  }
  return true;
}

Run FatAllocator::take(const Chain& chain, std::uint32_t drive, std::uint64_t count) {
  BlockMap& map = maps_[drive];
  const bool begins_unit = chain.blocks() % chain.unit_blocks == 0;
  if (begins_unit && chain.layout == Layout::random) {
    if (const auto run = map.take_from(data_.first + random_.below(data_.count), count))
      return *run;
  }
  const std::optional<std::uint64_t> last = last_block_on(chain, drive);
  std::optional<Run> run;
  if (!last) {
    run = map.take_from(0, count);
  } else if (begins_unit && chain.layout == Layout::fragmented) {
    run = map.take_from(*last + 2 + random_.below(widest_gap * chain.unit_blocks), count);
  }
  return run ? *run : map.take_near(last.value_or(0), count);
}

void FatAllocator::shrink(Chain& chain, std::uint64_t blocks) {
  for (const Piece& freed : chain.extents.remove(blocks, chain.blocks())) {
    maps_[freed.drive].give_back(freed.run);
    note_change(chain, freed.drive, freed.run);
  }
}

void FatAllocator::note_change(Chain& chain, std::uint32_t drive, Run run) const {
  const std::uint64_t entries = block_size_.value() / table_entry_size;
  for (std::uint64_t block = run.first / entries; block <= (run.end() - 1) / entries; ++block) {
    chain.stale_tables.emplace(drive, directory_blocks + block);
  }
}

std::vector<BlockRequest> FatAllocator::requests(const ExtentMap& extents, Access access,
                                                 std::uint64_t offset, Bytes size) const {
  std::vector<BlockRequest> all;
  if (size == Bytes()) return all;
  const std::uint64_t first = offset / block_size_.value();
  const std::uint64_t end = units_to_hold(Bytes(offset) + size, block_size_);
  extents.for_each(first, end,
                   [&](const Piece& piece) { add_requests(all, access, piece.drive, piece.run); });
  return all;
}

std::vector<BlockRequest> FatAllocator::record(Chain& chain) const {
  std::vector<BlockRequest> all;
  add_requests(all, Access::write, chain.drive_of_unit(0), {0, directory_blocks});
  for (const auto& [drive, block] : std::exchange(chain.stale_tables, {})) {
    add_requests(all, Access::write, drive, {block, 1});
  }
  return all;
}

void FatAllocator::add_requests(std::vector<BlockRequest>& all, Access access, std::uint32_t drive,
                                Run run) const {
  const std::uint64_t chunk = drives_.chunk.value();
  const std::uint64_t end = run.end() * block_size_.value();
  for (std::uint64_t place = run.first * block_size_.value(); place < end;) {
    const Bytes size(std::min(end - place, chunk - (place % chunk)));
    const std::uint64_t address =
        (drives_.of_packages.dealt((place / chunk * drives_.count) + drive) * chunk) +
        (place % chunk);
    place += size.value();
    const bool may_join = drives_.are_flash || drives_.count == 1 || address % chunk != 0;
    if (may_join && !all.empty() && all.back().address + all.back().size.value() == address &&
        all.back().size + size <= largest_request) {
      all.back().size += size;
    } else {
      all.push_back({access, address, size, false, 0, access == Access::read});
    }
  }
}

}  // namespace nearside::os
