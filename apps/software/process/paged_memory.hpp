#pragma once

#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "apps/software/process/node_memory.hpp"

namespace nearside::guest {

/// One process's use of its node's memory.
class PagedMemory final : public riscv::PageWatcher {
 public:
  /// The node's memory must outlive it.
  PagedMemory(NodeMemory& node, std::function<void(std::uint64_t page)> watch_again)
      : node_(node), owner_(node.join(std::move(watch_again))) {}
  PagedMemory(const PagedMemory&) = delete;
  PagedMemory& operator=(const PagedMemory&) = delete;
  ~PagedMemory() override { node_.leave(owner_); }

  bool touch(std::uint64_t page, bool writes, bool is_blank) override;
  void discard(std::uint64_t page) override { node_.discard(owner_, page); }

  [[nodiscard]] const NodeMemory& of_node() const { return node_; }
  /// Whether a page that has been touched is yet to be swapped.
  [[nodiscard]] bool has_fault() const { return !moves_.empty(); }
  /// Lets that swapping go on side by side with that of the other faults for which this is called.
  void overlap_fault() { overlapped_.push_back(std::exchange(moves_, {})); }
  /// Does the overlapped swapping, and then the rest, a page at a time. Throws ValueError if the
  /// drive is full.
  void move_pages(Context& context);
  /// The pages with content that it was the first on its node to touch, since the last call.
  std::vector<std::uint64_t> take_first_touched() { return std::exchange(first_touched_, {}); }

  /// Fills in all but the counts.
  [[nodiscard]] Usage usage() const { return {{}, node_.most_used(), swapped_in_, swapped_out_}; }

 private:
  Context::Task swapping(const std::vector<os::PageMove>& moves);

  NodeMemory& node_;
  NodeMemory::Owner owner_;
  std::vector<os::PageMove> moves_;
  std::vector<std::vector<os::PageMove>> overlapped_;
  std::vector<std::uint64_t> first_touched_;
  std::uint64_t new_pages_ = 0;
  Bytes swapped_in_, swapped_out_;
};

}  // namespace nearside::guest
