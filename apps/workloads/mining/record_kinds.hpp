#pragma once

#include <cstdint>
#include <vector>

#include "apps/workloads/mining/records.hpp"

namespace nearside {

/// Numbers the different sets of items among records, so that the simulator can work on each set
/// once. The numbers go to the sets that come first, among which the common ones will be.
class RecordKinds {
 public:
  using Kind = std::uint16_t;
  /// Of the records whose set came after the numbers had run out.
  static constexpr Kind rare = UINT16_MAX;

  explicit RecordKinds(const Records& records);

  /// The kinds are below this, but for `rare`.
  [[nodiscard]] std::uint64_t count() const { return sets_.count(); }
  [[nodiscard]] Kind of(std::uint64_t record) const { return kinds_[record]; }

 private:
  Kind find_or_add(ItemSpan items);

  Transactions sets_;        ///< By kind.
  std::vector<Kind> slots_;  ///< A hash table, which is at most half full.
  std::vector<Kind> kinds_;  ///< By record.
};

}  // namespace nearside
