#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "apps/cli/reproduce/formula.hpp"
#include "platform/text/text_reader.hpp"

namespace nearside {

/// A published result, and how to judge it.
struct Claim {
  std::string id;
  std::string where;   ///< In the publication.
  std::string figure;  ///< What `simulated` is, in a few words.
  /// One for a number, two for a range, and none for a trend.
  std::vector<double> published;
  bool is_fitted = false;
  Formula simulated;
  Formula test;
  std::string note;
};

/// What to run, what to work out from the results, and the claims that this bears on.
struct Experiment {
  std::string source;  ///< The publication.
  std::map<std::string, RunSet> runs;
  /// Each may use those before it.
  std::vector<std::pair<std::string, Formula>> series;
  std::vector<Claim> claims;

  /// Every name of the form RUNS.FIELD that a formula uses, with the place of one that does.
  std::map<std::string, Location> fields;
};

/// Throws InputError for any mistake that shows without running it. Paths start from `folder`.
Experiment read_experiment(TextReader reader, const std::string& folder);

}  // namespace nearside
