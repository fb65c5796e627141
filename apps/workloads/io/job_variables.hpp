#pragma once

#include <map>
#include <string>

#include "platform/api/machine.hpp"

namespace nearside {

/// Expands the variables in the values of a job file: `${NAME}` from the environment, and fio's
/// `$pagesize`, `$ncpus` and `$mb_memory`, which describe the simulated host.
class JobVariables {
 public:
  explicit JobVariables(const Machine& machine);

  /// Throws ValueError for a variable that has no value.
  std::string expand(std::string text);

  /// The values that it has put in, by the variable as it was written.
  [[nodiscard]] const std::map<std::string, std::string>& used() const { return used_; }

 private:
  std::map<std::string, std::string> keywords_;
  std::map<std::string, std::string> used_;
};

}  // namespace nearside
