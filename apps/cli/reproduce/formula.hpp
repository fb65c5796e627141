#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "apps/cli/reproduce/series.hpp"

namespace nearside {

/// Arithmetic, comparisons and functions on named series. It is read at once, so that a mistake
/// shows before anything is simulated.
class Formula {
 public:
  using Values = std::map<std::string, Series>;
  using Evaluator = std::function<Series(const Values&)>;

  /// Throws InputError, at `where`, if it cannot be read.
  Formula(std::string text, Location where);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const Location& where() const { return where_; }
  /// The names that it uses, each once.
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  /// Whether it compares anything, as a test must.
  [[nodiscard]] bool compares() const { return text_.find_first_of("<>") != std::string::npos; }
  /// `values` must have them all.
  Series operator()(const Values& values) const { return evaluate_(values); }

 private:
  std::string text_;
  Location where_;
  std::vector<std::string> names_;
  Evaluator evaluate_;
};

}  // namespace nearside
