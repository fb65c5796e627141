#include "apps/software/process/paged_memory.hpp"

#include "apps/software/os/requests.hpp"

namespace nearside::guest {
namespace {

/// A process stops at least after so many new pages, to have its use of memory checked.
constexpr std::uint64_t pages_between_checks = 256;

}  // namespace

bool PagedMemory::touch(std::uint64_t page, bool writes, bool is_blank) {
  const NodeMemory::Touch touch = node_.touch(owner_, page, writes, is_blank);
  if (touch.is_loaded) first_touched_.push_back(page);
  moves_.insert(moves_.end(), touch.moves.begin(), touch.moves.end());
  const bool is_due = touch.is_new && ++new_pages_ % pages_between_checks == 0;
  return is_due || !moves_.empty();
}

void PagedMemory::move_pages(Context& context) {
  for (const os::PageMove& move : std::exchange(moves_, {})) {
    (move.access == Access::read ? swapped_in_ : swapped_out_) += Bytes(riscv::guest_page_size);
    os::submit_all(context, node_.requests_for(move));
  }
}

}  // namespace nearside::guest
