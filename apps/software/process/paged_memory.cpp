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

Context::Task PagedMemory::swapping(const std::vector<os::PageMove>& moves) {
  std::vector<std::vector<BlockRequest>> steps;
  for (const os::PageMove& move : moves) {
    (move.access == Access::read ? swapped_in_ : swapped_out_) += Bytes(riscv::guest_page_size);
    steps.push_back(node_.requests_for(move));
  }
  return [steps = std::move(steps)](Context& context) {
    for (const std::vector<BlockRequest>& requests : steps) os::submit_all(context, requests);
  };
}

void PagedMemory::move_pages(Context& context) {
  std::vector<Context::Task> tasks;
  for (const auto& moves : std::exchange(overlapped_, {})) tasks.push_back(swapping(moves));
  if (!tasks.empty()) context.parallel(tasks);
  if (has_fault()) swapping(std::exchange(moves_, {}))(context);
}

}  // namespace nearside::guest
