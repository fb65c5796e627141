#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "apps/cli/report/page/result_rows.hpp"
#include "apps/cli/sweep/runs/run_set.hpp"
#include "platform/core/output_file.hpp"

namespace nearside {

/// A sweep's CSV: a row for each run, in the order of the points whatever order they came in.
class ResultTable {
 public:
  explicit ResultTable(const RunSet& runs) : runs_(runs), rows_(runs.points()) {}

  /// A comparison gives a row for each placement.
  void add_result(std::size_t point, const std::string& json, const std::string& file);
  void add_failure(std::size_t point, const std::string& messages);

  void write(OutputFile& file) const;

 private:
  const RunSet& runs_;
  report::ResultColumns columns_;
  std::vector<std::vector<report::NamedCells>> rows_;  ///< By point.
};

}  // namespace nearside
