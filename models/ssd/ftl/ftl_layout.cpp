#include "models/ssd/ftl/ftl_layout.hpp"

#include <algorithm>
#include <utility>

namespace nearside {
namespace {

/// Rounds down, but not when the product is short of a whole number by a rounding error alone.
std::uint64_t share_of(std::uint64_t count, double share) {
  return static_cast<std::uint64_t>(static_cast<double>(count) * share * (1 + 1e-14));
}

/// The most that a zone fills a block of, of the numbers that divide the drive's.
std::uint32_t dies_of_a_zone(const Geometry& flash, const ZoneSpec& zones) {
  if (zones.dies) return static_cast<std::uint32_t>(*zones.dies);
  const std::optional<Bytes> wanted = zones.capacity ? zones.capacity : zones.size;
  const Bytes on_a_die = flash.page_size * flash.pages * flash.planes;
  std::uint32_t dies = flash.total_dies();
  while (wanted && dies > 1 && (flash.total_dies() % dies != 0 || on_a_die * dies > *wanted))
    --dies;
  return dies;
}

std::uint32_t reclaim_groups_of(const FtlSpec& spec) {
  return spec.interface == SsdInterface::fdp ? spec.fdp.groups : 1;
}

std::uint32_t dies_of_a_region(const Geometry& flash, const FtlSpec& spec) {
  if (spec.interface == SsdInterface::zoned) return dies_of_a_zone(flash, spec.zones);
  return spec.write_to == WritePlace::free_die ? flash.total_dies() / reclaim_groups_of(spec) : 1;
}

}  // namespace

FtlLayout::FtlLayout(const Geometry& flash, const FtlSpec& spec)
    : geometry(flash),
      unit_size(spec.mapping_unit.value_or(flash.page_size)),
      units_per_page(static_cast<std::uint32_t>(flash.page_size.value() / unit_size.value())),
      dies(dies_of_a_region(flash, spec)),
      planes(spec.superblocks || spec.interface == SsdInterface::zoned ? flash.planes : 1),
      width(dies * planes),
      regions(flash.stripe_pages() / width),
      // One for garbage collection to move data to, and one for the host.
      erased_blocks(std::max(
          2U, static_cast<std::uint32_t>(share_of(flash.blocks, spec.collection.threshold)))),
      idle_erased_blocks(std::max(
          erased_blocks,
          static_cast<std::uint32_t>(share_of(flash.blocks, spec.collection.idle_threshold)))),
      open_blocks(spec.interface == SsdInterface::fdp ? 2 : spec.collection.open_blocks),
      handles(spec.interface == SsdInterface::fdp ? spec.fdp.handles : 0),
      keeps_handles_apart(spec.fdp.isolation == Isolation::persistent),
      reclaim_groups(reclaim_groups_of(spec)),
      data_rows(share_of(std::uint64_t{flash.blocks} * flash.pages, 1 - spec.spare)),
      rows(spec.compression.enabled ? share_of(data_rows, spec.compression.addresses) : data_rows) {
  // What is left of open blocks counts toward this, and all handles may open one at once.
  if (handles > 0) erased_blocks = std::max(erased_blocks, frontiers() + 1);
  idle_erased_blocks = std::max(idle_erased_blocks, erased_blocks);
  if (spec.parity_stripe > 0) geometry.blocks -= flash.blocks / spec.parity_stripe;
  std::uint32_t stride = 1;
  const auto next_level = [&stride](std::uint32_t count) {
    return Level{Divisor(std::exchange(stride, stride * count)), Divisor(count)};
  };
  for (const char level : spec.allocation) {
    if (level == 'C') channel_ = next_level(flash.channels);
    if (level == 'W') package_ = next_level(flash.packages);
    if (level == 'D') die_ = next_level(flash.dies);
    if (level == 'P') plane_ = next_level(planes == 1 ? flash.planes : 1);
  }
  if (spec.mapping_cache && rows > 0) {
    table_rows = (table_page_for((rows * flash.stripe_pages()) - 1) / flash.stripe_pages()) + 1;
  }
  if (spec.interface == SsdInterface::zoned) lay_out_zones(spec);
  if (spec.compression.enabled) choose_grain(spec.compression);
  find_divisors();
}

void FtlLayout::find_divisors() {
  by = {Divisor(geometry.page_size.value()),
        Divisor(unit_size.value()),
        Divisor(units_per_record),
        Divisor(regions),
        Divisor(dies),
        Divisor(planes),
        Divisor(geometry.pages)};
}

void FtlLayout::lay_out_zones(const FtlSpec& spec) {
  const ZoneSpec& given = spec.zones;
  const Bytes size = given.size.value_or(block_size());
  ZoneShape& shape = zones.emplace();
  shape.capacity = given.capacity.value_or(
      size < block_size() ? size : block_size() * (size.value() / block_size().value()));
  shape.size = geometry.page_size;
  while (shape.size < shape.capacity) shape.size = shape.size * 2;
  shape.size = given.size.value_or(shape.size);
  shape.count =
      given.count.value_or(geometry.blocks / units_to_hold(shape.capacity, block_size()) * regions);
  shape.full_at_start = share_of(shape.count, spec.fill);
  shape.most_active = given.most_active;
  // Whatever is open is active.
  shape.most_open =
      given.most_active > 0 && (given.most_open == 0 || given.most_open > given.most_active)
          ? given.most_active
          : given.most_open;
  shape.largest_append = given.largest_append.value_or(Bytes());
}

void FtlLayout::choose_grain(const CompressionSpec& compression) {
  const auto most_rows_numbered =
      static_cast<double>(std::max(own_rows(), std::uint64_t{geometry.blocks} * geometry.pages));
  const auto fits = [&](std::uint32_t grains) {
    return unit_size.value() % grains == 0 && units_per_page * grains <= most_grains_in_a_page &&
           most_rows_numbered * width * units_per_page * grains <= most_in_a_region;
  };
  units_per_record = 8;
  while (units_per_record > 1 && !fits(units_per_record)) units_per_record /= 2;
  if (compression.grain)
    units_per_record = static_cast<std::uint32_t>(unit_size.value() / compression.grain->value());
  unit_size = Bytes(unit_size.value() / units_per_record);
  units_per_page *= units_per_record;
}

FtlLayout FtlLayout::shrunk(std::uint32_t scale) const {
  FtlLayout small = *this;
  small.geometry.pages /= scale;
  small.data_rows = (data_rows + scale - 1) / scale;
  small.rows = (rows + scale - 1) / scale;
  small.table_rows = (table_rows + scale - 1) / scale;
  small.find_divisors();
  return small;
}

std::uint64_t FtlLayout::most_rows() const {
  const std::uint64_t too_full = slots_per_block() - units_per_page + 1;
  return full_blocks() == 0 ? 0 : ((too_full * full_blocks()) - 1) / units_in(1);
}

std::uint64_t FtlLayout::table_page_for(std::uint64_t page) const {
  return page / (unit_size.value() / table_entry.value());
}

Unit FtlLayout::first_unit_from(std::uint32_t region, std::uint64_t unit) const {
  const LogicalPage page = host_page(unit / units_per_page);
  if (region == page.region) return page.first_unit + static_cast<Unit>(unit % units_per_page);
  return page.first_unit + (region < page.region ? units_per_page : 0);
}

}  // namespace nearside
