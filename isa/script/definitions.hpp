#pragma once

#include <string>
#include <vector>

#include "isa/script/expression.hpp"
#include "platform/api/machine.hpp"
#include "platform/core/parameters.hpp"

namespace nearside::script {

/// The configuration keys of a script's parameters start with this.
inline const std::string parameter_prefix = "script.";

/// The names in a script: the system's, and those of its `param` and `let` lines.
class Definitions {
 public:
  Definitions(const Config& config, const Machine& machine, Placement placement);

  /// Each takes "NAME = EXPRESSION". The configuration can replace a parameter's value.
  void define_parameter(Tokens& tokens);
  void define_constant(Tokens& tokens);

  [[nodiscard]] const Names& names() const { return names_; }
  [[nodiscard]] const std::vector<BoundValue>& parameters() const { return parameters_; }

  /// An error for each configured parameter that the script does not have.
  [[nodiscard]] std::vector<InputError> unknown_parameters() const;

 private:
  Quantity define(Tokens& tokens);
  Quantity take_value(Tokens& tokens) const;
  [[nodiscard]] Quantity replacement(const std::string& key, const Setting& setting,
                                     Dimension expected) const;

  const Config& config_;
  Names names_;
  std::vector<std::string> parameter_keys_;  ///< Those that failed too.
  std::vector<BoundValue> parameters_;
};

}  // namespace nearside::script
