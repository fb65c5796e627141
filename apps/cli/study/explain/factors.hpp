#pragma once

#include <functional>
#include <string>
#include <vector>

#include "apps/cli/study/amount.hpp"
#include "apps/cli/study/study.hpp"

namespace nearside::decision {

/// A parameter to halve and double: one key, or a family that moves together.
struct Factor {
  struct Member {
    std::string key;
    std::vector<Amount> values;  ///< Several for a list.
  };

  std::string name;    ///< The key, or for a family "host.cpi.*".
  std::string source;  ///< The least certain of its members'.
  std::vector<Member> members;

  [[nodiscard]] bool is_uncertain() const { return source == "assumed" || source == "fitted"; }
  /// Each number becomes what `change` makes of it.
  [[nodiscard]] Changes changed(
      const std::function<double(const std::string& key, const Amount&)>& change) const;
  [[nodiscard]] Changes times(double multiple) const;
  /// The same, but what was a whole number is rounded up to one.
  [[nodiscard]] Changes rounded_times(double multiple) const;
};

/// Speeds, counts, powers, software costs, a script's parameters, and whatever is fitted.
std::vector<Factor> main_factors(const Trial& baseline);

/// Every assumed or fitted time, rate, power and cost, and the main counts, but for the keys that
/// are `left_out`. Sizes and the work itself are choices, and not guesses.
std::vector<Factor> uncertain_factors(const Trial& baseline, const std::set<std::string>& left_out);

/// A script's parameter.
bool is_of_a_script(const std::string& key);

/// The value that they all set, or "various".
std::string values_in_words(const Changes& changes);

/// One for each key that matches a pattern in the list. Throws InputError for a pattern that gives
/// none.
std::vector<Factor> named_factors(const Trial& baseline, const std::string& patterns);

}  // namespace nearside::decision
