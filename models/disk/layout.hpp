#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "models/disk/disk_spec.hpp"
#include "models/disk/sectors.hpp"

namespace nearside::disk {

/// Where a logical sector lies.
struct Place {
  std::uint32_t cylinder = 0;
  std::uint32_t head = 0;
  std::uint32_t sectors_per_track = 0;
  std::uint32_t angle = 0;         ///< In sectors, from a mark that all tracks share.
  std::uint32_t before = 0;        ///< Sectors between the start of its track and it.
  std::uint32_t contiguous = 0;    ///< Logical sectors from it on that pass without a gap.
  std::uint32_t to_track_end = 0;  ///< The same, up to the end of the track, across defects.
};

/// The mapping from logical sectors to the platters: zones, skews, spares and defects.
class Layout {
 public:
  /// The spec's lists must have been checked.
  explicit Layout(const DiskSpec& spec);

  /// All that the zones hold, which may be more than the drive offers.
  [[nodiscard]] std::uint64_t sectors() const { return zones_.back().logical.end; }
  [[nodiscard]] Sectors zone_sectors(std::size_t zone) const { return zones_[zone].logical; }
  [[nodiscard]] Place locate(std::uint64_t sector) const;

 private:
  // A "position" counts the physical sectors of a zone, track by track. A "slot" counts those
  // that are not spares.
  struct Zone {
    Sectors logical;
    std::uint64_t first_cylinder = 0;
    std::uint64_t track = 0;  ///< This and what follows are in sectors.
    std::uint64_t size = 0;
    std::uint64_t region = 0;
    std::uint64_t spares = 0;
    std::uint64_t defect = 0;
    std::uint64_t reserved = 0;
    std::uint64_t offset = 0;
    std::uint64_t track_skew = 0;
    std::uint64_t cylinder_skew = 0;
    /// Sorted. Positions if spares absorb them, and otherwise slots.
    std::vector<std::uint64_t> slips;

    [[nodiscard]] std::uint64_t slots_in_region() const { return region - spares; }
  };

  struct Position {
    std::size_t zone = 0;
    std::uint64_t sector = 0;

    bool operator<(const Position& other) const {
      return zone != other.zone ? zone < other.zone : sector < other.sector;
    }
  };

  struct Remapping {
    Position from;
    Position to;
  };

  void add_zone(const DiskSpec& spec, std::size_t index);
  void add_defects(const SparingSpec& sparing);
  void number_sectors();
  [[nodiscard]] Position position_of_defect(std::uint64_t number) const;
  [[nodiscard]] std::uint64_t slot_at(const Zone& zone, std::uint64_t position) const;
  [[nodiscard]] Place place_at(Position position) const;
  [[nodiscard]] Place after_remapping(Position position, Place place) const;

  std::uint64_t heads_;
  bool serpentine_;
  bool spares_at_front_;
  bool absorbs_slips_;
  std::vector<Zone> zones_;
  std::vector<Remapping> remappings_;  ///< Sorted by where they are from.
};

}  // namespace nearside::disk
