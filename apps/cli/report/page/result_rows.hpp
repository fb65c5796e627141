#pragma once

// A result as rows of a table, for --csv and for sweeps.

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace nearside::report {

using NamedCells = std::map<std::string, std::string>;  ///< By column.

struct ResultRow {
  NamedCells cells;
  std::vector<std::string> warnings;
};

/// One for a run, or for each placement of a comparison.
std::vector<ResultRow> rows_of_result(std::string_view json);

/// Those that every table has, and then those that only some results have.
class ResultColumns {
 public:
  void note(const NamedCells& row);
  [[nodiscard]] std::vector<std::string> names() const;

 private:
  std::set<std::string> dotted_;
};

/// With a line of headings, and the `warnings` last.
std::string result_as_csv(std::string_view json);

}  // namespace nearside::report
