#pragma once

#include <string>

#include "platform/core/error.hpp"
#include "platform/core/units.hpp"

namespace nearside::os {

/// How much of the real machine's memory the guests of a run may fill together, with their pages,
/// files, output and messages.
class MemoryBudget {
 public:
  explicit MemoryBudget(Bytes limit) : limit_(limit) {}

  /// For memory that is in use already. `check` must follow.
  void add(Bytes size) { used_ += size; }
  void give_back(Bytes size) { used_ -= size; }
  /// These two throw ValueError.
  void check(Bytes more = {}) const {
    if (used_ <= limit_ && more <= limit_ - used_) return;
    throw ValueError(
        "the program's pages, files, output and unread messages would fill more than " +
        to_text(limit_) + " of this machine's memory; raise program.memory_limit");
  }
  void take(Bytes size) {
    check(size);
    add(size);
  }

 private:
  Bytes limit_;
  Bytes used_;
};

}  // namespace nearside::os
