#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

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
  using Row = std::map<std::string, std::string>;  ///< By column.

  [[nodiscard]] std::vector<std::string> columns() const;

  const RunSet& runs_;
  std::vector<std::vector<Row>> rows_;  ///< By point.
};

}  // namespace nearside
