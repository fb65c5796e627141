#include "apps/software/os/frame_table.hpp"

namespace nearside::os {
namespace {

std::uint64_t take_last(std::vector<std::uint64_t>& numbers) {
  const std::uint64_t last = numbers.back();
  numbers.pop_back();
  return last;
}

}  // namespace

bool FrameTable::touch(std::uint64_t page, bool writes, bool is_blank) {
  const auto [entry, is_new] = pages_.try_emplace(page);
  Page& state = entry->second;
  if (!state.frame) {
    const std::uint64_t frame = free_frame();
    owners_[frame] = page;
    state.frame = frame;
    if (state.slot) moves_.push_back({Access::read, *state.slot});
  }
  state.was_used = true;
  if (writes || (is_new && !is_blank)) state.needs_saving = true;
  return is_new;
}

bool FrameTable::discard(std::uint64_t page) {
  const auto entry = pages_.find(page);
  if (entry == pages_.end()) return false;
  const Page& state = entry->second;
  if (state.frame) free_frames_.push_back(*state.frame);
  if (state.slot) free_slots_.push_back(*state.slot);
  pages_.erase(entry);
  return true;
}

std::uint64_t FrameTable::free_frame() {
  if (!free_frames_.empty()) return take_last(free_frames_);
  if (owners_.size() < count_) {
    owners_.emplace_back();
    return owners_.size() - 1;
  }
  while (true) {
    const std::uint64_t frame = std::exchange(hand_, (hand_ + 1) % count_);
    Page& page = pages_.at(owners_[frame]);
    if (!std::exchange(page.was_used, false)) {
      evict(page);
      return frame;
    }
    watch_again_(owners_[frame]);
  }
}

void FrameTable::evict(Page& page) {
  page.frame.reset();
  if (!std::exchange(page.needs_saving, false)) return;
  if (!page.slot) page.slot = free_slots_.empty() ? slots_++ : take_last(free_slots_);
  moves_.push_back({Access::write, *page.slot});
}

}  // namespace nearside::os
