#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "models/compute/pipeline/cycle.hpp"

namespace nearside::pipeline {

/// The cycles after those in which an instruction moved from the fetch queue to the window, and
/// left the window. Those are what others wait for.
struct Passage {
  Cycle after_decode = 1;
  Cycle after_commit = 1;
};

/// A number of instructions to look back. It is kept in bytes, which makes a look one load.
class Reach {
 public:
  explicit Reach(std::uint32_t instructions)
      : offset_(-static_cast<std::ptrdiff_t>(instructions * sizeof(Passage))) {}

  [[nodiscard]] const Passage& from(const Passage* passage) const {
    return *reinterpret_cast<const Passage*>(reinterpret_cast<const char*>(passage) + offset_);
  }

 private:
  std::ptrdiff_t offset_;
};

/// The passages of the last instructions in a row, and room for the next. Unlike a ring it does not
/// wrap: when it is full, those within reach move to its start.
class Passages {
 public:
  struct Room {
    Passage* first;
    std::size_t count;
  };

  explicit Passages(std::size_t longest_reach)
      : kept_(longest_reach), used_(kept_), row_(kept_ + std::max(2 * kept_, least_room)) {}

  /// Adds from one to `most` passages, for the caller to fill in.
  Room add(std::size_t most) {
    if (used_ == row_.size()) {
      std::copy_n(&row_[used_ - kept_], kept_, row_.data());
      used_ = kept_;
    }
    const Room room{&row_[used_], std::min(most, row_.size() - used_)};
    used_ += room.count;
    return room;
  }

  [[nodiscard]] const Passage& last() const { return row_[used_ - 1]; }

 private:
  static constexpr std::size_t least_room = 256;

  std::size_t kept_;
  std::size_t used_;
  std::vector<Passage> row_;
};

}  // namespace nearside::pipeline
