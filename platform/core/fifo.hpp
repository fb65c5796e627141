#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

namespace nearside {

/// A queue in one array. Unlike a std::deque it takes no memory until it is used, which counts with
/// thousands of drives, and allocates nothing as items pass through.
/// References and iterators last until the next `push_back`.
template <class Item>
class Fifo {
 public:
  Fifo() = default;
  /// More room than it needs makes a busy one move its items less often.
  explicit Fifo(std::size_t room) : items_(room) {}
  Fifo(const Fifo&) = delete;
  Fifo& operator=(const Fifo&) = delete;
  Fifo(Fifo&&) = delete;
  Fifo& operator=(Fifo&&) = delete;
  ~Fifo() = default;

  [[nodiscard]] bool empty() const { return first_ == end_; }
  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(end_ - first_); }
  Item* begin() { return first_; }
  Item* end() { return end_; }
  [[nodiscard]] const Item& front() const { return *first_; }

  [[gnu::always_inline]] void push_back(Item item) { append() = std::move(item); }
  /// Returns a place at the back, with whatever was there, for the caller to fill in.
  [[gnu::always_inline]] Item& append() {
    if (end_ == items_.data() + items_.size()) make_room();
    return *end_++;
  }
  /// The item stays where it is until the next `push_back`.
  void pop_front() { ++first_; }
  Item take_front() { return std::move(*first_++); }
  /// It moves only the items in front of that one, so iterators to those behind it last.
  Item take(Item* item) {
    Item taken = std::move(*item);
    std::move_backward(first_, item, item + 1);
    ++first_;
    return taken;
  }

 private:
  /// Moves the items to the start, of a larger array if they fill more than a quarter of this one.
  [[gnu::noinline]] void make_room() {
    constexpr std::size_t least_room = 8;
    const std::size_t count = size();
    if (first_ != items_.data()) std::move(first_, end_, items_.begin());
    if (4 * count >= items_.size()) items_.resize(std::max(2 * items_.size(), least_room));
    first_ = items_.data();
    end_ = first_ + count;
  }

  std::vector<Item> items_;
  Item* first_ = items_.data();
  Item* end_ = first_;
};

}  // namespace nearside
