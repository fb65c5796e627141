#include "models/ssd/die_queue.hpp"

#include <algorithm>
#include <cstddef>

namespace nearside {
namespace {

/// Keeps the search short in a long queue. Pages issued together lie well within it.
constexpr std::size_t lookahead = 64;

bool can_join(const Piece& piece, bool any_row, const std::vector<Piece*>& batch) {
  const Piece& first = *batch.front();
  return (any_row || piece.address.row == first.address.row) && piece.route == first.route &&
         piece.is_slc == first.is_slc &&
         std::none_of(batch.begin(), batch.end(), [&piece](const Piece* member) {
           return member->address.plane == piece.address.plane;
         });
}

}  // namespace

void DieQueue::take_batch(std::uint32_t limit, bool any_row, std::vector<Piece*>& batch) {
  batch.clear();
  pieces_.take_turn([&](Fifo<Piece*>& line) {
    batch.push_back(line.take_front());
    Piece** const end = line.begin() + std::min(line.size(), lookahead);
    for (Piece** piece = line.begin(); piece != end && batch.size() < limit; ++piece) {
      if (can_join(**piece, any_row, batch)) batch.push_back(line.take(piece));
    }
    return batch.size();
  });
}

}  // namespace nearside
