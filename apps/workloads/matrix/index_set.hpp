#pragma once

#include <cstdint>
#include <vector>

namespace nearside {

/// A set of indices that is cleared in a time that does not grow with their range.
class IndexSet {
 public:
  explicit IndexSet(std::uint32_t range) : present_(range) {}

  /// False if it was there.
  bool insert(std::uint32_t index) {
    if (present_[index]) return false;
    present_[index] = true;
    members_.push_back(index);
    return true;
  }
  /// In order of insertion.
  [[nodiscard]] const std::vector<std::uint32_t>& members() const { return members_; }
  void clear() {
    for (const std::uint32_t index : members_) present_[index] = false;
    members_.clear();
  }

 private:
  std::vector<bool> present_;
  std::vector<std::uint32_t> members_;
};

}  // namespace nearside
