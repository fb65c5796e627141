#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <utility>

#include "platform/core/fifo.hpp"
#include "platform/sim/arbiter.hpp"

namespace nearside {

/// A queue in order of arrival. If it is told to arbitrate, it becomes one such line for each class
/// as soon as it has seen a second class.
template <class Item>
class ClassQueue {
 public:
  /// While it is empty. Round-robin leaves it one line.
  void arbitrate(const Arbitration& rules) { rules_ = rules; }
  [[nodiscard]] bool heeds_classes() const { return rules_.heeds_classes(); }

  [[nodiscard]] bool empty() const { return classes_ ? classes_->waiting.none() : line_.empty(); }
  [[nodiscard]] bool has_any_above(Priority priority) const {
    if (!classes_) return heeds_classes() && !line_.empty() && last_class_ < priority;
    const unsigned above = (1U << static_cast<unsigned>(priority)) - 1;
    return (classes_->waiting & Arbiter::Waiting(above)).any();
  }

  [[gnu::always_inline]] void push_back(Item item, Priority priority) {
    append(priority) = std::move(item);
  }
  /// As a Fifo's.
  [[gnu::always_inline]] Item& append(Priority priority) {
    return (last_class_ == priority ? line_ : line_of(priority)).append();
  }

  /// The one whose turn it is. A `push_back` may change that.
  [[nodiscard]] const Item& front() const {
    return (classes_ ? classes_->lines[classes_->next()] : line_).front();
  }
  Item take_front() {
    return take_turn([](Fifo<Item>& line) { return line.take_front(); });
  }
  /// Counts a turn, and gives `take` the line of `front`, from which that takes one or more.
  template <class Take>
  auto take_turn(Take take) {
    return classes_ ? classes_->serve(classes_->next(), take) : take(line_);
  }

  /// Offers the items until one `fits`, and takes that: first the line of `front`, and then the
  /// others from the highest down. It must not be empty.
  template <class Fits>
  std::optional<Item> take_first(Fits fits) {
    const auto find_in = [&fits](Fifo<Item>& line) {
      Item* item = line.begin();
      while (item != line.end() && !fits(*item)) ++item;
      return item;
    };
    if (!classes_) {
      Item* const item = find_in(line_);
      return item == line_.end() ? std::nullopt : std::optional(line_.take(item));
    }
    const std::size_t first = classes_->next();
    for (std::size_t nth = 0; nth < Arbiter::classes; ++nth) {
      const std::size_t other = nth <= first ? nth - 1 : nth;
      const std::size_t each = nth == 0 ? first : other;
      if (Item* const item = find_in(classes_->lines[each]); item != classes_->lines[each].end())
        return classes_->serve(each, [item](Fifo<Item>& line) { return line.take(item); });
    }
    return std::nullopt;
  }

 private:
  struct Classes {
    explicit Classes(const Arbitration& rules) : arbiter(rules) {}

    Arbiter arbiter;
    std::array<Fifo<Item>, Arbiter::classes> lines;
    Arbiter::Waiting waiting;

    [[nodiscard]] std::size_t next() const { return arbiter.choose(waiting); }
    /// For adding to it.
    Fifo<Item>& line_of(Priority priority) {
      waiting[static_cast<std::size_t>(priority)] = true;
      return lines[static_cast<std::size_t>(priority)];
    }
    template <class Take>
    [[gnu::noinline]] auto serve(std::size_t served, Take take) {
      arbiter.count(served, waiting);
      auto taken = take(lines[served]);
      waiting[served] = !lines[served].empty();
      return taken;
    }
  };

  [[gnu::noinline]] Fifo<Item>& line_of(Priority priority) {
    if (last_class_ && heeds_classes()) {
      classes_ = std::make_unique<Classes>(rules_);
      while (!line_.empty()) classes_->line_of(*last_class_).push_back(line_.take_front());
      last_class_.reset();
    }
    if (classes_) return classes_->line_of(priority);
    last_class_ = priority;
    return line_;
  }

  Fifo<Item> line_;
  std::unique_ptr<Classes> classes_;    ///< In place of that.
  std::optional<Priority> last_class_;  ///< To have entered that.
  Arbitration rules_;
};

}  // namespace nearside
