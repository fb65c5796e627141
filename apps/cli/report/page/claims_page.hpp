#pragma once

#include <string>
#include <vector>

#include "apps/cli/report/page/run_result.hpp"

namespace nearside::report {

/// How many results hold in each role, and how many miss.
class Tally {
 public:
  void add(const std::string& role, bool holds);
  // Each is a sentence.
  [[nodiscard]] std::string by_role() const;
  [[nodiscard]] std::string of_predictions() const;

 private:
  std::size_t predicted_ = 0;
  std::size_t implied_ = 0;
  std::size_t fitted_ = 0;
  std::size_t missed_ = 0;
  std::size_t predictions_ = 0;
};

/// A published result, as `nearside reproduce` judged it.
struct JudgedClaim {
  std::string id, source, where, says, figure, role, basis, test, bound, miss, note;
  std::vector<double> published;  ///< None for a trend, and two for a range.
  std::vector<double> simulated;
  bool holds = false;
  std::vector<Json> charts;  ///< Of the series that its figure is taken from.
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
