#pragma once

#include <cstddef>
#include <set>

namespace nearside::script {

class Branches;

/// One of the statements of a `parallel` block, or with no `all`, what runs outside any.
struct Branch {
  Branches* all = nullptr;
  std::size_t index = 0;

  /// How many have ended beside it, also in the blocks around. Its pace may change with each.
  [[nodiscard]] std::size_t others_ended() const;
  /// Notes that its pace would take it past the longest time, and says whether that is so of all
  /// that run beside it. Only then will none end first, and leave it to go faster.
  [[nodiscard]] bool overruns_with_all_others() const;
};

/// The branches of one run of a `parallel` block.
class Branches {
 public:
  Branches(std::size_t count, Branch outer) : count_(count), outer_(outer) {}

  void end_one() {
    ++ended_;
    overrunning_.clear();
  }

 private:
  friend Branch;

  std::size_t count_;
  Branch outer_;
  std::size_t ended_ = 0;
  std::set<std::size_t> overrunning_;
};

inline std::size_t Branch::others_ended() const {
  std::size_t ended = 0;
  for (const Branches* block = all; block != nullptr; block = block->outer_.all)
    ended += block->ended_;
  return ended;
}

inline bool Branch::overruns_with_all_others() const {
  for (Branch branch = *this; branch.all != nullptr; branch = branch.all->outer_) {
    Branches& block = *branch.all;
    block.overrunning_.insert(branch.index);
    if (block.overrunning_.size() + block.ended_ < block.count_) return false;
  }
  return true;
}

}  // namespace nearside::script
