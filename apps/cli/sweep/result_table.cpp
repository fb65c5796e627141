#include "apps/cli/sweep/result_table.hpp"

#include <utility>

#include "apps/cli/sweep/runs/messages.hpp"
#include "platform/text/csv.hpp"

namespace nearside {

void ResultTable::add_result(std::size_t point, const std::string& json, const std::string& file) {
  for (auto& [row, warnings] : report::rows_of_result(json)) {
    std::string lines;
    for (const std::string& warning : warnings) lines += warning + "\n";
    row.insert({{"status", "ok"},
                {"result", file},
                {"warnings", in_one_line(runs_.attributed(point, lines))}});
    columns_.note(row);
    rows_[point].push_back(std::move(row));
  }
}

void ResultTable::add_failure(std::size_t point, const std::string& messages) {
  rows_[point].push_back({{"status", "failed"}, {"error", in_one_line(messages)}});
}

void ResultTable::write(OutputFile& file) const {
  std::vector<std::string> measured = columns_.names();
  measured.insert(measured.begin(), "status");
  measured.insert(measured.end(), {"result", "error"});
  std::vector<std::string> cells;
  for (const RunSet::Axis& axis : runs_.axes()) cells.push_back(axis.key);
  cells.insert(cells.end(), measured.begin(), measured.end());
  file.write(csv_row(cells));
  for (std::size_t point = 0; point < rows_.size(); ++point) {
    for (report::NamedCells row : rows_[point]) {
      cells.clear();
      for (const Coordinate& coordinate : runs_.coordinates(point))
        cells.push_back(coordinate.second);
      for (const std::string& column : measured) cells.push_back(row[column]);
      file.write(csv_row(cells));
    }
  }
}

}  // namespace nearside
