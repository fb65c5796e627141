#pragma once

#include <cstdint>
#include <vector>

#include "models/ssd/piece.hpp"

namespace nearside {

/// The reads, or the writes, that wait for one die. It hands them out as multi-plane batches.
class DieQueue {
 public:
  void arbitrate(const Arbitration& rules) { pieces_.arbitrate(rules); }
  void push(Piece& piece) { pieces_.push_back(&piece, piece.origin.priority); }
  [[nodiscard]] bool empty() const { return pieces_.empty(); }
  [[nodiscard]] const Piece& next() const { return *pieces_.front(); }

  /// Replaces `batch` with the next piece and up to `limit` - 1 that can share its operation:
  /// those of its line on the same route, in the same row, on other planes. Firmware that chooses
  /// the die for a write also lines up its pages, so for that `any_row` will do.
  void take_batch(std::uint32_t limit, bool any_row, std::vector<Piece*>& batch);

 private:
  ClassQueue<Piece*> pieces_;
};

}  // namespace nearside
