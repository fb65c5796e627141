#pragma once

#include <cstdint>
#include <vector>

#include "apps/datasets/transactions.hpp"
#include "apps/workloads/member.hpp"

namespace nearside {

/// Records in storage, which a search for frequent itemsets sees as sets of items. In a size-only
/// run only a sample of them is made, which stands for them all over and over.
class Records {
 public:
  Records(std::uint64_t count, std::uint64_t made) : count_(count), made_(made) {}
  virtual ~Records() = default;

  [[nodiscard]] std::uint64_t count() const { return count_; }
  [[nodiscard]] std::uint64_t made() const { return made_; }
  [[nodiscard]] bool is_sample() const { return made_ < count_; }

  /// Of one that is made. They are valid until `scratch` is used again.
  virtual ItemSpan items_of(std::uint64_t record, std::vector<Item>& scratch) const = 0;
  /// Whether most have the same items as many others.
  [[nodiscard]] virtual bool are_much_alike() const { return false; }
  /// What it takes to get the items of one.
  [[nodiscard]] virtual Operations cost_of_items() const = 0;

  /// A figure of some records, from its sum over those `before` each one that is made.
  template <class Before>
  [[nodiscard]] std::uint64_t sum_over(Share records, const Before& before) const {
    return (((records.end() / made_) - (records.first / made_)) * before(made_)) +
           before(records.end() % made_) - before(records.first % made_);
  }
  [[nodiscard]] std::uint64_t words_of(Share records) const {
    return sum_over(records, [this](std::uint64_t record) { return words_before(record); });
  }
  /// The most that a node of the placement stores, when they are dealt out evenly.
  [[nodiscard]] Bytes largest_share(const Target& target) const;

 private:
  [[nodiscard]] virtual std::uint64_t words_before(std::uint64_t record) const = 0;

  std::uint64_t count_;
  std::uint64_t made_;
};

/// One node's share of the records, which it scans again and again. As many of them as there is
/// spare memory for stay there from one scan to the next.
class OwnRecords {
 public:
  OwnRecords(Member& member, const Records& records);

  /// Begins a pass over them, during which this much memory is not needed for anything else.
  void start_pass(Bytes spare);
  /// Reads the `index`th of some equal parts of them, and returns the records that it had.
  // NOLINTNEXTLINE(modernize-use-nodiscard): it is called for its work
  Share scan(const Member::Process& process, std::uint64_t index = 0,
             std::uint64_t parts = 1) const;

  [[nodiscard]] std::uint64_t passes() const { return passes_; }

 private:
  const Member& member_;
  Share share_;
  Extent extent_;
  Bytes spare_;
  Bytes kept_;  ///< From the pass before.
  std::uint64_t passes_ = 0;
};

}  // namespace nearside
