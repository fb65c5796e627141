#pragma once

#include <cstdint>
#include <vector>

#include "models/ssd/back_end.hpp"
#include "models/ssd/ftl/region_map.hpp"

namespace nearside {

/// Garbage collection and static wear levelling in one region. It empties a block a row at a time,
/// through the controller and on the same dies and buses as everything else, and then erases it.
/// Meanwhile it lets the host write as fast as space is freed, so that none waits for a whole
/// block.
class Collector final : private PieceOwner {
 public:
  /// `made_room` is called when the host may write more.
  Collector(FlashBackEnd& flash, std::uint32_t region, RegionMap& map, Callback made_room)
      : flash_(flash), region_(region), map_(map), made_room_(made_room) {}

  void start_if_needed();
  /// Whether the host may write a page now. If so, it is counted.
  bool let_write();
  /// Once the program has ended it works only while writes wait, so that a run is not charged for
  /// space that it does not use.
  void set_writes_waiting(bool waiting);

 private:
  void take(BlockIndex victim, Writer writer);
  void read_row();
  void program_row();
  void erased();
  void delivered(const Piece& piece, Resource* buffer) override;

  FlashBackEnd& flash_;
  std::uint32_t region_;
  RegionMap& map_;
  Callback made_room_;

  Writer writer_ = Writer::host;  ///< That is, while it has no victim.
  BlockIndex victim_ = 0;
  Slot next_slot_ = 0;
  std::vector<Slot> row_;
  std::vector<Unit> units_;  ///< Scratch.
  std::uint32_t pieces_left_ = 0;
  bool writes_waiting_ = false;
  bool paused_ = false;
  double allowance_ = 0;        ///< Pages that the host may write.
  double gain_for_a_slot_ = 0;  ///< What that grows by as the victim is gone through.
};

}  // namespace nearside
