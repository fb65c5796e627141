#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "models/ssd/ftl/ftl_spec.hpp"
#include "models/ssd/geometry.hpp"
#include "platform/api/zones.hpp"
#include "platform/core/divisor.hpp"

// The flash is managed in regions: a plane each, a die each with superblocks, or one for the whole
// drive if writes can go to any die. Reclaim groups, and the dies that zones share, are regions
// too. A logical page always lives in the same region, so with the first two a coprocessor's data
// stays in its package. These are numbered within a region.
namespace nearside {

/// A logical mapping unit. In a drive that compresses it is a grain, and the host's is a record of
/// several, of which only the first few hold data.
using Unit = std::uint32_t;
using Slot = std::uint32_t;        ///< A place in flash for one.
using RegionPage = std::uint32_t;  ///< A flash page: by die, plane, row and block.
using BlockIndex = std::uint32_t;  ///< One block of each of the region's planes.

/// The bytes of a unit from `begin` up to `end`.
struct UnitBytes {
  Unit unit = 0;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

/// A logical page, of the host's or of the mapping table.
struct LogicalPage {
  std::uint32_t region = 0;
  Unit first_unit = 0;
};

/// The lengths in units of compressed records, which alternate so as to have any mean.
class RecordLengths {
 public:
  /// A record has from one unit to `most`.
  RecordLengths(double compressed_share, std::uint32_t most)
      : mean_(static_cast<std::uint64_t>(
            std::clamp(compressed_share * most, 1.0, static_cast<double>(most)) * one)) {}

  /// The units of all that come before it.
  [[nodiscard]] std::uint64_t start_of(std::uint64_t record) const { return record * mean_ / one; }
  [[nodiscard]] std::uint32_t of(std::uint64_t record) const {
    return static_cast<std::uint32_t>(start_of(record + 1) - start_of(record));
  }
  /// The record that has the `nth` of their units.
  [[nodiscard]] std::uint64_t holding(std::uint64_t nth) const {
    return (((nth + 1) * one) - 1) / mean_;
  }

 private:
  static constexpr std::uint64_t one = 1U << 16U;

  std::uint64_t mean_;  ///< In fixed point.
};

/// The sizes that follow from a geometry and an FTL's settings.
struct FtlLayout {
  static constexpr Bytes table_entry{4};
  /// Units and slots are numbered with 32 bits, and the last few numbers have other meanings.
  static constexpr double most_in_a_region = 0x1p32 - 0x1p16;
  static constexpr std::uint32_t most_grains_in_a_page = 64;

  FtlLayout(const Geometry& flash, const FtlSpec& spec);

  /// With blocks of fewer pages, and as many fewer addresses. `scale` must divide a block's pages.
  [[nodiscard]] FtlLayout shrunk(std::uint32_t scale) const;

  Geometry geometry;  ///< Without the blocks that parity takes.
  Bytes unit_size;
  std::uint32_t units_per_page;
  std::uint32_t units_per_record = 1;  ///< 1 unless it compresses.
  std::uint32_t dies;                  ///< In a region.
  std::uint32_t planes;                ///< That a region has of each of them.
  std::uint32_t width;                 ///< Planes in a region.
  std::uint32_t regions;
  std::uint32_t erased_blocks;  ///< How many garbage collection keeps, in each region.
  std::uint32_t idle_erased_blocks;
  std::uint32_t open_blocks;
  std::uint32_t handles;     ///< 0 without flexible data placement.
  bool keeps_handles_apart;  ///< Also in what is moved.
  std::uint32_t reclaim_groups;
  std::uint64_t data_rows;       ///< Pages in each plane that the host's data may fill.
  std::uint64_t rows;            ///< Those that it can address, which with compression can be more.
  std::uint64_t table_rows = 0;  ///< Pages in each plane that hold the mapping table.
  std::optional<ZoneShape> zones;
  /// Some of those again, for the path of every page.
  struct Divisors {
    Divisor page_size, unit_size, units_per_record, regions, dies, planes, pages;
  } by;

  [[nodiscard]] Bytes capacity() const {
    if (zones) return zones->size * zones->count;
    return geometry.page_size * (rows * geometry.stripe_pages());
  }
  /// Those that have a number in each region, with room for a settled state that was rounded up.
  [[nodiscard]] std::uint64_t own_rows() const { return table_rows + rows + geometry.pages; }
  /// After those, a reclaim group has more for the data of all others.
  [[nodiscard]] std::uint64_t numbered_rows() const {
    return own_rows() + (reclaim_groups > 1 ? rows * reclaim_groups : 0);
  }
  /// The blocks that can be open at once in a region.
  [[nodiscard]] std::uint32_t frontiers() const {
    if (handles == 0) return std::max(open_blocks, 2U);
    return handles + (keeps_handles_apart ? handles : 1);
  }
  [[nodiscard]] Bytes block_size() const { return geometry.page_size * pages_per_block(); }
  [[nodiscard]] std::uint32_t pages_per_block() const { return geometry.pages * width; }
  [[nodiscard]] std::uint32_t slots_per_block() const { return pages_per_block() * units_per_page; }
  [[nodiscard]] std::uint32_t units_in(std::uint64_t row_count) const {
    return static_cast<std::uint32_t>(row_count * width * units_per_page);
  }
  /// The fewest blocks that are full while garbage is collected: some are being written, and the
  /// erased ones are short of their number.
  [[nodiscard]] std::uint32_t full_blocks() const {
    const std::uint32_t others = erased_blocks + frontiers() - 1;
    return geometry.blocks - std::min(others, geometry.blocks);
  }
  /// The most rows of data for which some full block always frees a page when it is collected.
  [[nodiscard]] std::uint64_t most_rows() const;
  [[nodiscard]] bool has_spare_enough() const { return data_rows + table_rows <= most_rows(); }

  [[nodiscard]] LogicalPage host_page(std::uint64_t page) const {
    return table_page(page + (table_rows * geometry.stripe_pages()));
  }
  /// The mapping table comes first in each region.
  [[nodiscard]] LogicalPage table_page(std::uint64_t page) const {
    return {static_cast<std::uint32_t>(page % by.regions),
            static_cast<Unit>(page / by.regions * units_per_page)};
  }
  /// The page of the mapping table that has the entries for a page of the host's.
  [[nodiscard]] std::uint64_t table_page_for(std::uint64_t page) const;
  /// The region's first unit that lies at or after the host's `unit`, counted over the drive.
  [[nodiscard]] Unit first_unit_from(std::uint32_t region, std::uint64_t unit) const;

  [[nodiscard]] PageAddress address(std::uint32_t region, RegionPage page) const {
    const std::uint32_t place = (page % by.dies * regions) + region;
    const std::uint32_t of_die = page / by.dies;
    return {geometry.package_index(channel_.of(place), package_.of(place)), die_.of(place),
            planes > 1 ? of_die % by.planes : plane_.of(place), of_die / by.planes % by.pages};
  }

 private:
  void lay_out_zones(const FtlSpec& spec);
  void choose_grain(const CompressionSpec& compression);
  void find_divisors();

  /// A level of the flash, such as its channels.
  struct Level {
    Divisor stride;  ///< How many regions lie between one and the next.
    Divisor count;

    [[nodiscard]] std::uint32_t of(std::uint32_t place) const { return place / stride % count; }
  };
  Level channel_, package_, die_, plane_;
};

}  // namespace nearside
