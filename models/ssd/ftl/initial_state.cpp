#include "models/ssd/ftl/initial_state.hpp"

#include <boost/integer/mod_inverse.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "platform/core/random.hpp"

namespace nearside {

InitialState::InitialState(const FtlLayout& layout, const FtlSpec& spec, double compressed_share)
    : slots_(layout.slots_per_block()),
      units_per_record_(layout.units_per_record),
      lengths_(spec.compression.share(compressed_share), units_per_record_),
      records_(layout.units_in(layout.table_rows +
                               std::llround(spec.fill * static_cast<double>(layout.rows))) /
               units_per_record_) {
  const std::uint64_t room = layout.units_in(layout.table_rows + layout.data_rows);
  has_all_data_ = lengths_.start_of(records_) <= room;
  if (!has_all_data_) records_ = lengths_.holding(room);
  units_ = lengths_.start_of(records_);
  shuffled_ = spec.precondition == Precondition::steady && records_ > 1;
  const std::uint32_t slots = layout.slots_per_block();
  const std::vector<BlockRun> runs =
      shuffled_ ? steady_occupancy(layout.geometry.blocks - layout.erased_blocks, slots,
                                   static_cast<std::uint32_t>(units_), spec.collection)
                : std::vector<BlockRun>{
                      {static_cast<std::uint32_t>((units_ + slots - 1) / slots), slots}};
  std::uint64_t ranks = 0;
  for (const BlockRun& run : runs) {
    runs_.push_back({full_blocks_, ranks, run.valid});
    full_blocks_ += run.blocks;
    ranks += std::uint64_t{run.blocks} * run.valid;
  }
  surplus_ = ranks - units_;
  if (!shuffled_) return;
  stride_ = static_cast<std::uint64_t>(static_cast<double>(records_) * golden_section);
  while (std::gcd(stride_, records_) != 1) ++stride_;
  inverse_stride_ = static_cast<std::uint64_t>(boost::integer::mod_inverse(
      static_cast<std::int64_t>(stride_), static_cast<std::int64_t>(records_)));
}

std::uint64_t InitialState::units() const {
  if (!settled_) return units_;
  std::uint64_t all = 0;
  for (BlockIndex block = 0; block < full_blocks(); ++block) all += valid_units(block);
  return all;
}

const InitialState::Run& InitialState::run_of(BlockIndex block) const {
  return *std::prev(std::partition_point(
      runs_.begin(), runs_.end(), [block](const Run& run) { return run.first_block <= block; }));
}

/// Turns each region's shuffle by another amount, or a stripe would lie in one row.
std::uint64_t InitialState::turn_for(std::uint32_t region) const {
  constexpr std::uint64_t large_prime = 2654435761;
  return shuffled_ ? region * large_prime % records_ : 0;
}

std::uint32_t InitialState::valid_units(BlockIndex block) const {
  if (settled_) return settled_->valid_units(block);
  const Run& run = run_of(block);
  const std::uint64_t first = run.first_rank + (std::uint64_t{block - run.first_block} * run.valid);
  return static_cast<std::uint32_t>(std::max(first + run.valid, surplus_) -
                                    std::max(first, surplus_));
}

// A block's valid units are spread evenly over its slots.
Slot InitialState::slot_of_rank(std::uint64_t rank) const {
  const Run& run = *std::prev(std::partition_point(
      runs_.begin(), runs_.end(), [rank](const Run& each) { return each.first_rank <= rank; }));
  const std::uint64_t block = run.first_block + ((rank - run.first_rank) / run.valid);
  const std::uint64_t nth = (rank - run.first_rank) % run.valid;
  return static_cast<Slot>((block * slots_) + (nth * slots_ / run.valid));
}

std::optional<Unit> InitialState::unit_in(std::uint32_t region, Slot slot) const {
  if (settled_) return settled_->unit_in(slot);
  const auto block = static_cast<BlockIndex>(slot / slots_);
  const std::uint64_t offset = slot % slots_;
  const Run& run = run_of(block);
  const std::uint64_t nth = ((offset * run.valid) + slots_ - 1) / slots_;
  if (nth >= run.valid || nth * slots_ / run.valid != offset) return std::nullopt;
  const std::uint64_t rank =
      run.first_rank + (std::uint64_t{block - run.first_block} * run.valid) + nth;
  if (rank < surplus_) return std::nullopt;
  const std::uint64_t place = lengths_.holding(rank - surplus_);
  const std::uint64_t record =
      (place + records_ - turn_for(region)) % records_ * inverse_stride_ % records_;
  return static_cast<Unit>((record * units_per_record_) + rank - surplus_ -
                           lengths_.start_of(place));
}

}  // namespace nearside
