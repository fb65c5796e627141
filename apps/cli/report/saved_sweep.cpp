#include "apps/cli/report/saved_sweep.hpp"

#include <algorithm>
#include <functional>
#include <set>

#include "platform/text/csv.hpp"
#include "platform/text/sheet.hpp"
#include "platform/text/text.hpp"

namespace nearside::report {
namespace {

using Cells = std::vector<std::string>;

/// The rows of a results.csv, even one that a spreadsheet has saved again.
class SweepTable {
 public:
  explicit SweepTable(const std::string& path) : reader_(path) {
    while (next_record()) {
      for (const char separator : {',', ';', '\t'}) {
        separator_ = separator;
        headings_ = cells();
        for (std::string& heading : headings_) heading = to_lower(heading);
        if (column("status") < column("result") && column("result") < headings_.size()) return;
      }
    }
    throw InputError(Location::named(path),
                     "this is not a sweep's table, whose header has the varied keys and then the "
                     "columns 'status' and 'result'");
  }

  /// Of a row or of the header, those before `status`: the varied keys.
  [[nodiscard]] Cells varied(Cells row) const {
    row.resize(column("status"));
    return row;
  }
  [[nodiscard]] const Cells& headings() const { return headings_; }
  [[nodiscard]] std::string cell(const Cells& row, const char* heading) const {
    return column(heading) < row.size() ? row[column(heading)] : "";
  }
  [[nodiscard]] Location location() const { return reader_.location(); }

  std::optional<Cells> next_row() {
    while (next_record()) {
      if (Cells row = cells(); !row.empty()) return row;
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] std::size_t column(const char* heading) const {
    return std::find(headings_.begin(), headings_.end(), heading) - headings_.begin();
  }

  /// A quoted cell may hold line ends.
  bool next_record() {
    if (!reader_.next()) return false;
    record_ = reader_.line();
    const auto toggles = [](std::string_view line) {
      return std::count(line.begin(), line.end(), '"') % 2 == 1;
    };
    for (bool is_open = toggles(record_); is_open && reader_.next();) {
      record_.append("\n").append(reader_.line());
      is_open = !toggles(reader_.line());
    }
    return true;
  }

  [[nodiscard]] Cells cells() const {
    std::vector<std::string_view> parts;
    split_cells(record_, separator_, parts);
    Cells texts(parts.size());
    std::transform(parts.begin(), parts.end(), texts.begin(), text_of_csv_cell);
    return texts;
  }

  TextReader reader_;
  char separator_ = ',';
  std::string record_;
  Cells headings_;
};

struct SavedPoint {
  Cells values;
  std::string file;
  std::vector<RunFigures> runs;

  [[nodiscard]] const RunFigures& fastest() const {
    return *std::min_element(runs.begin(), runs.end(), std::mem_fn(&RunFigures::is_faster_than));
  }
};

/// Only the fastest is read whole. If that shows it to be damaged, the next takes its place.
void add_points(SweepData& sweep, std::vector<SavedPoint> points, SavedResults& results) {
  while (!points.empty()) {
    const auto fastest = std::min_element(
        points.begin(), points.end(),
        [](const auto& a, const auto& b) { return a.fastest().is_faster_than(b.fastest()); });
    results.read(fastest->file, [&sweep](const Json& result) {
      for (const RunResult& run : Comparison(result).runs) sweep.keep_if_fastest(run);
    });
    if (!sweep.fastest().empty()) break;
    points.erase(fastest);
  }
  for (const SavedPoint& point : points) {
    for (const RunFigures& run : point.runs) sweep.add(point.values, run);
  }
}

}  // namespace

std::optional<SweepData> read_sweep(const std::filesystem::path& table_path,
                                    SavedResults& results) {
  results.note_input(table_path);
  std::optional<SweepData> sweep;
  std::vector<SavedPoint> points;
  try {
    SweepTable table(table_path);
    sweep.emplace(table.varied(table.headings()));
    std::set<std::string> files;  // A comparison has a row for each placement, and one file.
    while (const std::optional<Cells> row = table.next_row()) {
      const std::string file = table.cell(*row, "result");
      if (table.cell(*row, "status") == "failed") {
        sweep->add_failure(table.varied(*row), table.cell(*row, "error"));
      } else if (file.empty()) {
        results.skip(InputError(table.location(), "this row names no result; is it cut short?"));
      } else if (files.insert(file).second) {
        const std::string path = table_path.parent_path() / file;
        if (std::vector<RunFigures> runs = results.read_figures(path); !runs.empty())
          points.push_back({table.varied(*row), path, std::move(runs)});
      }
    }
  } catch (const InputError& error) {
    results.skip(error);
  }
  if (sweep) add_points(*sweep, std::move(points), results);
  return sweep;
}

}  // namespace nearside::report
