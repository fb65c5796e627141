#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "apps/execution/session.hpp"
#include "apps/os/frames.hpp"
#include "apps/os/open_files.hpp"

namespace nearside::guest {

/// The pages of the copies of one process on a node's cores. They share a page until they write it.
struct SharedPages {
  std::unordered_map<std::uint64_t, std::uint32_t>
      writers;  ///< For each page, how many have one of their own.
  std::uint64_t frames = 0;
};

/// The memory that a node gives one process, and the swap area behind it.
class PagedMemory final : public riscv::PageWatcher {
 public:
  /// Without a `swap_drive`, the process has to fit, with any that it has `shared` pages with.
  PagedMemory(Session& session, Bytes memory, std::optional<std::uint32_t> swap_drive,
              SharedPages* shared, std::function<void(std::uint64_t page)> watch_again);
  PagedMemory(const PagedMemory&) = delete;
  PagedMemory& operator=(const PagedMemory&) = delete;
  ~PagedMemory() override;

  bool touch(std::uint64_t page, bool writes, bool is_blank) override;
  void discard(std::uint64_t page) override;

  [[nodiscard]] Bytes capacity() const { return memory_; }
  /// Whether a process that cannot swap has used more than that.
  [[nodiscard]] bool has_overflowed() const { return !swap_drive_ && most_used_ > memory_; }
  /// Swaps what the pages touched since the last call need, a page at a time. Throws ValueError if
  /// the drive is full.
  void move_pages(const os::Transfer& transfer);
  /// The shared pages with content that it was the first to touch, since the last call.
  std::vector<std::uint64_t> take_first_touched() { return std::exchange(first_touched_, {}); }

  /// Fills in all but the counts.
  [[nodiscard]] Usage usage() const { return {{}, most_used_, swapped_in_, swapped_out_}; }

 private:
  void touch_shared(std::uint64_t page, bool is_own, bool is_blank);

  Session& session_;
  Bytes memory_;
  std::optional<std::uint32_t> swap_drive_;
  SharedPages* shared_;
  std::unordered_set<std::uint64_t> own_pages_;  ///< Only with `shared_`.
  os::Frames frames_;
  os::Chain area_;
  std::vector<std::uint64_t> first_touched_;
  Bytes most_used_, swapped_in_, swapped_out_;
};

}  // namespace nearside::guest
