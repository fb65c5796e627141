#pragma once

#include <string>
#include <vector>

#include "apps/cli/reproduce/experiment.hpp"

namespace nearside {

struct Verdict {
  const Experiment* experiment = nullptr;
  const Claim* claim = nullptr;
  Series simulated;
  bool holds = false;
  Formula::Values series;  ///< Those that its formulas draw on.
  /// With what its cause blames changed, and whether that bears the cause out.
  Series changed;
  bool is_cause_confirmed = false;
};

/// `values` has every field of the experiment.
std::vector<Verdict> judge(const Experiment& experiment, Formula::Values values);

std::string verdicts_as_table(const std::vector<Verdict>& verdicts);
/// `changes` are what --set was given.
std::string verdicts_as_json(const std::vector<Verdict>& verdicts,
                             const std::vector<std::string>& changes);

}  // namespace nearside
