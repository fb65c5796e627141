#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "platform/api/load.hpp"

namespace nearside::os {

/// A page that goes to a slot of the swap area, or comes from it.
struct PageMove {
  Access access = Access::read;
  std::uint64_t slot = 0;
};

/// Which pages of a program are in a memory of so many frames. It makes room by the clock
/// algorithm. A page keeps its slot, so one that was not written since it came in leaves for free.
class FrameTable {
 public:
  /// `watch_again` is told of each page whose next use must come to `touch`.
  FrameTable(std::uint64_t count, std::function<void(std::uint64_t page)> watch_again)
      : count_(count), watch_again_(std::move(watch_again)) {}

  /// A page that `is_blank` at its first use can be made again, until it is written. Returns
  /// whether this is that first use.
  bool touch(std::uint64_t page, bool writes, bool is_blank);
  /// Returns whether it had been used.
  bool discard(std::uint64_t page);

  /// Whether it has been used and not discarded.
  [[nodiscard]] bool knows(std::uint64_t page) const { return pages_.count(page) != 0; }

  /// Those that the touches since the last call need, in order.
  std::vector<PageMove> take_moves() { return std::exchange(moves_, {}); }

  /// The pages that have been used and not discarded, wherever they are.
  [[nodiscard]] std::uint64_t pages() const { return pages_.size(); }
  [[nodiscard]] std::uint64_t slots() const { return slots_; }

 private:
  struct Page {
    std::optional<std::uint64_t> frame;
    std::optional<std::uint64_t> slot;
    bool was_used = false;
    bool needs_saving = false;
  };

  std::uint64_t free_frame();
  void evict(Page& page);

  std::uint64_t count_;
  std::function<void(std::uint64_t)> watch_again_;
  std::unordered_map<std::uint64_t, Page> pages_;
  std::vector<std::uint64_t> owners_;  ///< The page in each frame that has ever been used.
  std::vector<std::uint64_t> free_frames_;
  std::vector<std::uint64_t> free_slots_;
  std::uint64_t hand_ = 0;
  std::uint64_t slots_ = 0;
  std::vector<PageMove> moves_;
};

}  // namespace nearside::os
