#pragma once

#include <string>
#include <vector>

#include "apps/cli/report/page/run_result.hpp"

namespace nearside::report {

/// A published result, as `nearside reproduce` judged it.
struct JudgedClaim {
  std::string id, source, where, figure, role, test, note;
  std::vector<double> published;  ///< None for a trend, and two for a range.
  std::vector<double> simulated;
  bool holds = false;
  Json curves;  ///< A chart of the series that a trend is taken from, or null.
};

/// The results of one or more runs of `nearside reproduce`.
struct JudgedClaims {
  /// Throws ValueError, with the cause, for anything but such a result, and then adds nothing.
  void add(const Json& result);

  std::vector<JudgedClaim> claims;
  std::vector<std::string> changes;  ///< What --set was given.
};

/// `warnings` go under the verdict.
std::string claims_page(const JudgedClaims& judged, const std::vector<std::string>& warnings = {});

}  // namespace nearside::report
