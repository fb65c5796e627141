#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "models/ssd/data_mover.hpp"
#include "models/ssd/flash_counts.hpp"
#include "models/ssd/ftl/region_map.hpp"
#include "models/ssd/page_access.hpp"
#include "models/ssd/slc_cache.hpp"
#include "platform/core/random.hpp"

namespace nearside {

/// What the parts of the FTL share, and the flash operations that they have in common.
class FlashBackEnd final : private PieceOwner {
 public:
  FlashBackEnd(Simulation& simulation, const SsdSpec& ssd, DataMover& data_mover);

  Agenda& agenda;
  const SsdSpec& spec;
  FtlLayout layout;
  InitialState initial;
  DataMover& mover;
  Random random{1};
  FlashCounts counts;
  bool is_idle = false;  ///< It has had no command for a while.
  SlcCache slc;

  [[nodiscard]] PageAddress address_of(std::uint32_t region, RegionPage page) const {
    return spec.in_drive(layout.address(region, page));
  }

  /// Reads the bytes from `begin` up to `end` of a page. The `gaps` among them cross the bus, and
  /// go no further.
  void read(PieceOwner& owner, const Place& to, bool leased, std::uint32_t region, RegionPage page,
            std::uint64_t begin, std::uint64_t end, std::uint64_t gaps = 0) {
    Piece& piece = mover.new_piece(owner, Bytes(end - begin - gaps));
    piece.address = address_of(region, page);
    piece.on_bus =
        Bytes(end - 1 - ((end - 1) % by_grain_) + grain_ - (begin - (begin % by_grain_)));
    piece.route.from = {Place::Kind::flash, piece.address.package};
    piece.route.to = to;
    piece.route.leased = leased;
    ++counts.pages_read;
    mover.send(piece);
  }

  void read_to_controller(PieceOwner& owner, std::uint32_t region, RegionPage page, Bytes size) {
    read(owner, the_controller, false, region, page, 0, size.value());
  }

  /// So much of a read needs no flash.
  void read_from_dram(const PageAccess& access, Bytes size);

  /// The die of the region for a writer's next page: the `last` of its row while that has room, and
  /// else the one with the fewest programs to do.
  std::uint32_t die_for(std::uint32_t region, const RegionMap& map, WriteStream stream,
                        std::optional<std::uint32_t> last);

  /// The host's data may go to the SLC cache.
  void program(PieceOwner& owner, Writer writer, std::uint32_t region, RegionPage page,
               const Place& source, Bytes size);
  /// Counts a read or a write of a submission queue, and journals a write that jumps.
  void note_command(const BlockRequest& request);

 private:
  static constexpr std::size_t streams = 16;

  template <class HasRoom>
  std::uint32_t least_busy_die(std::uint32_t region, std::uint32_t& next_die, HasRoom has_room);
  void program_upkeep(std::uint32_t region);
  void delivered(const Piece& /*piece*/, Resource* /*buffer*/) override {}

  std::uint64_t grain_;  ///< In which data crosses the bus.
  Divisor by_grain_{grain_};
  // Parity and the journal have blocks of their own, so they take time and no place in the books.
  double parity_pages_;      ///< For each page of data.
  double journal_pages_;     ///< For each entry.
  double upkeep_pages_ = 0;  ///< Of both, that are still to be programmed.
  std::uint32_t next_die_ = 0;
  /// In the data's turns, parity would always fall on the same dies. At the end of each superblock,
  /// only those would have room left.
  std::uint32_t next_upkeep_die_ = 0;
  /// Of reads and of writes, where the last of each queue ended.
  std::array<std::array<std::uint64_t, streams>, 2> ends_of_streams_{};
};

}  // namespace nearside
