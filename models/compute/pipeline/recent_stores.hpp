#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "isa/riscv/retired.hpp"
#include "models/compute/pipeline/cycle.hpp"

namespace nearside::pipeline {

/// The stores that a load may still have to wait for: as many as fit the load-store queue. They are
/// chained by the doubleword that they start in, so a load looks at few of them.
class RecentStores {
 public:
  /// What the stores mean for a load.
  struct Dependence {
    Cycle ready = 0;            ///< When all that it reads of them is known.
    Cycle forwarded_until = 0;  ///< Before this, one that has all its bytes still holds them.
  };

  explicit RecentStores(std::uint32_t queue_size)
      : kept_(queue_size),
        store_mask_(ring_size(queue_size) - 1),
        stores_(store_mask_ + 1),
        chain_mask_((chains_per_store * stores_.size()) - 1),
        newest_(chain_mask_ + 1),
        count_(queue_size) {}

  /// Its value is known from `ready`, and it leaves its buffer when it is `written` to the cache.
  void add(const riscv::Retired& store, Cycle ready, Cycle written) {
    std::uint64_t& newest = newest_[chain_of(store.address)];
    stores_[++count_ & store_mask_] = {store.address, store.address + store.access_size, ready,
                                       written, newest};
    newest = count_;
    const Cycle settled = std::max(ready, written);
    settled_ = std::max(settled_, settled);
  }

  /// If so, they mean nothing for a load that issues then or later.
  [[nodiscard]] bool have_settled_by(Cycle cycle) const { return settled_ <= cycle; }

  [[nodiscard]] Dependence dependence_of(const riscv::Retired& load) const {
    const riscv::Address end = load.address + load.access_size;
    Cycle ready = 0;
    for (std::uint64_t number = newest_[chain_of(load.address)]; number + kept_ > count_;) {
      const Store& store = stores_[number & store_mask_];
      if (store.first < end && load.address < store.end) ready = std::max(ready, store.ready);
      if (store.first <= load.address && end <= store.end) return {ready, store.written};
      number = store.older;
    }
    return {ready, 0};
  }

 private:
  struct Store {
    riscv::Address first = 0;
    riscv::Address end = 0;
    Cycle ready = 0;
    Cycle written = 0;
    std::uint64_t older = 0;  ///< The number of the one before it in its chain.
  };

  static constexpr std::size_t chains_per_store = 16;

  [[nodiscard]] std::size_t chain_of(riscv::Address address) const {
    return (address >> 3U) & chain_mask_;
  }

  std::uint64_t kept_;
  std::size_t store_mask_;
  std::vector<Store> stores_;  ///< A ring, by number.
  std::size_t chain_mask_;
  std::vector<std::uint64_t> newest_;  ///< The number of the last store of each chain.
  std::uint64_t count_;                ///< Starts so that number 0, which is none, is too old.
  Cycle settled_ = 0;
};

}  // namespace nearside::pipeline
