#include "apps/execution/paged_memory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

namespace nearside::guest {
namespace {

constexpr Bytes page_size{riscv::guest_page_size};
/// The swap area grows by this much at a time, so that other files do not cut it up finely.
constexpr Bytes swap_growth{std::uint64_t{1} << 20U};
/// A process stops at least after so many new pages, to have its use of memory checked.
constexpr std::uint64_t pages_between_checks = 256;

}  // namespace

PagedMemory::PagedMemory(Session& session, Bytes memory, std::optional<std::uint32_t> swap_drive,
                         SharedPages* shared, std::function<void(std::uint64_t page)> watch_again)
    : session_(session),
      memory_(memory),
      swap_drive_(swap_drive),
      shared_(shared),
      frames_(swap_drive ? std::max<std::uint64_t>(memory.value() / page_size.value(), 1)
                         : std::numeric_limits<std::uint64_t>::max(),
              std::move(watch_again)) {
  area_.drives = std::make_shared<const std::vector<std::uint64_t>>(1, swap_drive.value_or(0));
  // One package would be far slower than the SSD is.
  const os::Drives& drives = session.files().volume().drives();
  if (drives.are_flash) area_ = session.files().new_chain({os::Layout::striped, drives.chunk, {}});
}

PagedMemory::~PagedMemory() {
  static_cast<void>(session_.files().volume().resize(area_, {}));
  session_.allowance().give_back(page_size * frames_.pages());
}

bool PagedMemory::touch(std::uint64_t page, bool writes, bool is_blank) {
  const bool is_new = frames_.touch(page, writes, is_blank);
  if (is_new) session_.allowance().add(page_size);
  if (shared_ != nullptr) touch_shared(page, writes || is_blank, is_blank);
  most_used_ =
      std::max(most_used_, page_size * (shared_ != nullptr ? shared_->frames : frames_.pages()));
  return frames_.has_moves() || (is_new && frames_.pages() % pages_between_checks == 0);
}

void PagedMemory::touch_shared(std::uint64_t page, bool is_own, bool is_blank) {
  const auto [entry, is_first] = shared_->writers.try_emplace(page);
  if (is_first) ++shared_->frames;
  if (is_first && !is_blank) first_touched_.push_back(page);
  if (is_own && own_pages_.insert(page).second && entry->second++ > 0) ++shared_->frames;
}

void PagedMemory::discard(std::uint64_t page) {
  if (frames_.discard(page)) session_.allowance().give_back(page_size);
  if (own_pages_.erase(page) == 0) return;
  --shared_->frames;
  if (--shared_->writers.at(page) == 0) shared_->writers.erase(page);
}

void PagedMemory::move_pages(const os::Transfer& transfer) {
  if (!frames_.has_moves()) return;
  os::Volume& volume = session_.files().volume();
  if (!volume.resize(area_,
                     swap_growth * units_to_hold(page_size * frames_.slots(), swap_growth))) {
    throw ValueError(fmt::format("its memory of {} is full, and so is drive {}, to which it swaps",
                                 to_text(memory_), swap_drive_.value_or(0)));
  }
  for (const os::PageMove& move : frames_.take_moves()) {
    (move.access == Access::read ? swapped_in_ : swapped_out_) += page_size;
    transfer(volume.requests(area_.pieces, move.access, move.slot * page_size.value(), page_size));
  }
}

}  // namespace nearside::guest
