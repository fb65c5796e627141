#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "apps/cli/study/amount.hpp"

namespace nearside::decision {

/// The values that a key takes in a search, in base units. It prefers round ones, which read well
/// and which a key that must be a power of two, or a multiple of one, is likely to accept.
class KeyRange {
 public:
  /// Reads KEY=LOW..HIGH, the value of the option called `name`. Throws InputError.
  explicit KeyRange(const std::string& option, const std::string& name = "--vary");

  [[nodiscard]] const std::string& key() const { return key_; }
  [[nodiscard]] double low() const { return low_.in_base_units(); }
  [[nodiscard]] double high() const { return high_.in_base_units(); }
  /// "B", "s", "Hz", ..., or empty.
  [[nodiscard]] std::string base_unit() const;
  [[nodiscard]] bool is_logarithmic() const { return low() > 0 && high() >= 4 * low(); }

  /// It has whole ends without a unit, so only the scenario can tell whether it takes fractions.
  [[nodiscard]] bool may_be_a_count() const;
  void keep_to_whole_numbers() { is_whole_ = true; }
  [[nodiscard]] bool is_whole() const { return is_whole_; }

  /// Four to a decade, within bounds.
  [[nodiscard]] std::size_t usual_samples() const;
  /// Up to `count` evenly spread values, with the ends.
  [[nodiscard]] std::vector<double> samples(std::size_t count) const;
  /// The value a `share` of the way from one to another, on this range's scale.
  [[nodiscard]] double between(double from, double to, double share) const;
  /// In binary if the values are whole. The nearest to the middle, if none lies within.
  [[nodiscard]] double roundest(double from, double to) const;

  /// As --set takes it.
  [[nodiscard]] std::string text(double value) const;

 private:
  std::string key_;
  Amount low_, high_;
  bool is_whole_ = false;
};

}  // namespace nearside::decision
