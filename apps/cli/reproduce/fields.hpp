#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "apps/cli/reproduce/experiment.hpp"

namespace nearside {

/// Runs the experiments, `jobs` simulations at a time, and gives the `fields` of each. `changes`
/// are what --set was given.
std::vector<Formula::Values> simulate_fields(const std::vector<Experiment>& experiments,
                                             const std::vector<std::string>& changes,
                                             std::size_t jobs);

}  // namespace nearside
