#pragma once

#include <string>
#include <vector>

#include "apps/cli/study/amount.hpp"
#include "apps/cli/study/study.hpp"

namespace nearside::decision {

/// A parameter to halve and double: one key, or a family that moves together.
struct Factor {
  struct Member {
    std::string key;
    Amount value;
  };

  std::string name;    ///< The key, or for a family "host.cpi.*".
  std::string source;  ///< The least certain of its members'.
  std::vector<Member> members;

  [[nodiscard]] bool is_uncertain() const { return source == "assumed" || source == "fitted"; }
  [[nodiscard]] Changes times(double multiple) const;
  /// The same, but what was a whole number is rounded up to one.
  [[nodiscard]] Changes rounded_times(double multiple) const;
};

/// Speeds, counts, powers, software costs, a script's parameters, and whatever is fitted.
std::vector<Factor> main_factors(const Trial& baseline);

/// One for each key that matches a pattern in the list. Throws InputError for a pattern that gives
/// none.
std::vector<Factor> named_factors(const Trial& baseline, const std::string& patterns);

}  // namespace nearside::decision
