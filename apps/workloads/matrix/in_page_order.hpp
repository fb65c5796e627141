#pragma once

#include <cstdint>
#include <map>
#include <utility>

namespace nearside {

/// Holds back what pages produce until all earlier pages have. Pages finish in an order that
/// depends on the hardware, and sums taken in that order would round differently on each placement.
template <class Product>
class InPageOrder {
 public:
  /// Calls `use` on this page's product, and on those that waited for it, when their turn comes.
  template <class Use>
  void put(std::uint64_t page, Product product, Use use) {
    waiting_.emplace(page, std::move(product));
    for (auto first = waiting_.begin(); first != waiting_.end() && first->first == next_; ++next_) {
      use(first->second);
      first = waiting_.erase(first);
    }
  }

 private:
  std::map<std::uint64_t, Product> waiting_;
  std::uint64_t next_ = 0;
};

}  // namespace nearside
