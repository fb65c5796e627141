#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

namespace nearside {

/// A queue in a ring that grows. Unlike a std::deque it takes no memory until it is used, which
/// counts with thousands of drives, and allocates nothing as items pass through.
/// A reference to an item lasts until the next `push_back`.
template <class Item>
class Fifo {
 public:
  [[nodiscard]] bool empty() const { return first_ == end_; }
  [[nodiscard]] std::size_t size() const { return end_ - first_; }

  /// Counted from the front.
  Item& operator[](std::size_t index) { return ring_[(first_ + index) & (capacity_ - 1)]; }
  const Item& operator[](std::size_t index) const {
    return ring_[(first_ + index) & (capacity_ - 1)];
  }
  Item& front() { return (*this)[0]; }
  [[nodiscard]] const Item& front() const { return (*this)[0]; }

  void push_back(Item item) {
    if (size() == capacity_) grow();
    ring_[end_++ & (capacity_ - 1)] = std::move(item);
  }
  Item take_front() { return std::move(ring_[first_++ & (capacity_ - 1)]); }

  /// It moves the items in front of that one, so it is quick near the front.
  Item take(std::size_t index) {
    Item taken = std::move((*this)[index]);
    for (; index > 0; --index) (*this)[index] = std::move((*this)[index - 1]);
    ++first_;
    return taken;
  }

 private:
  [[gnu::noinline]] void grow() {
    constexpr std::size_t least_capacity = 4;
    std::vector<Item> larger(std::max(2 * capacity_, least_capacity));
    for (std::size_t index = 0; index < size(); ++index) larger[index] = std::move((*this)[index]);
    end_ -= std::exchange(first_, 0);
    ring_ = std::move(larger);
    capacity_ = ring_.size();
  }

  std::vector<Item> ring_;
  std::size_t capacity_ = 0;  ///< The ring's size, a power of two.
  std::size_t first_ = 0;     ///< These two only ever count up.
  std::size_t end_ = 0;
};

}  // namespace nearside
