#include "apps/datasets/point_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include "apps/datasets/name_numbers.hpp"
#include "platform/core/numbers.hpp"
#include "platform/core/table_reader.hpp"
#include "platform/core/text.hpp"

namespace nearside {
namespace {

TableHints hints_from(const PointColumns& wanted) {
  constexpr std::array marks{'\0', '.', ','};
  return {wanted.has_header, marks.at(static_cast<std::size_t>(wanted.decimal_mark))};
}

bool is_whole_number(double value) {
  return value == std::floor(value);
}

/// Whether the first point could be columns numbered from 0, or years, and is unlike the others.
bool starts_like_a_header(const Points& points) {
  const double* first = points.at(0);
  for (std::uint32_t axis = 1; axis < points.dimensions; ++axis) {
    if (first[axis] != first[0] + axis) return false;
  }
  if (points.dimensions < 2 || !is_whole_number(first[0])) return false;
  const bool are_years = first[0] >= 1900 && first[0] < 2100;
  return are_years || (first[0] == 0 && !std::all_of(points.coordinates.begin(),
                                                     points.coordinates.end(), is_whole_number));
}

class PointReader {
 public:
  PointReader(TextReader& reader, const PointColumns& wanted)
      : reader_(reader), table_(reader, hints_from(wanted)), is_coordinate_(table_.columns()) {
    reader_.number_style().set_remedy_for_doubt(
        "say which with workload.decimal_mark=point or comma");
  }

  void choose_columns(const PointColumns& wanted) {
    for (const std::string& name : wanted.coordinates)
      add_coordinate(table_.column_for(name, "workload.columns"));
    const std::string label = to_lower(wanted.label);
    if (label == "auto") {
      label_ = guess_label();
    } else if (label != "none") {
      label_ = table_.column_for(wanted.label, "workload.label");
    }
    if (coordinates_.empty()) take_other_columns();
  }

  /// False if neither the headings nor the number of columns say which they are.
  bool match_columns(const Points& others) {
    for (const std::string& name : others.axis_names) {
      if (const auto column = table_.find_column(name); column && !is_coordinate_[*column])
        add_coordinate(*column);
    }
    if (coordinates_.size() == others.dimensions) return true;
    coordinates_.clear();
    is_coordinate_.assign(table_.columns(), false);
    if (table_.columns() != others.dimensions) return false;
    take_other_columns();
    return true;
  }

  Points read() {
    Points points{static_cast<std::uint32_t>(coordinates_.size()), {}, {}, {}, {}};
    NameNumbers classes;
    while (table_.next()) {
      table_.check_not_ragged();
      for (const std::size_t column : coordinates_)
        points.coordinates.push_back(reader_.real(table_.cells()[column]));
      if (!label_) continue;
      if (classes.count() == 0) doubt_label(*label_);
      points.class_of.push_back(classes.number_of(table_.text(*label_)));
    }
    points.classes = std::move(classes).names();
    // A sheet whose data starts in its second column.
    if (points.classes == std::vector<std::string>{""}) {
      points.classes.clear();
      points.class_of.clear();
    }
    if (points.count() == 0) throw InputError(whole_file(), "the file has only a header");
    if (!table_.headings(0).empty()) {
      for (const std::size_t column : coordinates_)
        points.axis_names.push_back(table_.headings(column).back());
    } else if (starts_like_a_header(points)) {
      warn(whole_file(),
           "the first row is read as a point; if it is a header, set workload.header=true");
    }
    return points;
  }

 private:
  [[nodiscard]] Location whole_file() const { return Location::named(reader_.name()); }

  template <class Predicate>
  [[nodiscard]] bool has_heading(std::size_t column, Predicate matches) const {
    return std::any_of(table_.headings(column).begin(), table_.headings(column).end(), matches);
  }

  void add_coordinate(std::size_t column) {
    coordinates_.push_back(column);
    is_coordinate_[column] = true;
  }

  /// The column with a telling heading, or else the last one of text.
  [[nodiscard]] std::optional<std::size_t> guess_label() const {
    std::optional<std::size_t> found;
    for (std::size_t column = 0; column < table_.columns(); ++column) {
      if (is_coordinate_[column] || table_.holds_row_names(column)) continue;
      if (has_heading(column, is_heading_of_classes)) return column;
      if (!table_.holds_numbers(column)) found = column;
    }
    return found;
  }

  /// Money and percentages are text, but were probably meant as coordinates.
  void doubt_label(std::size_t column) const {
    const std::string_view cell = table_.cells()[column];
    if (std::none_of(cell.begin(), cell.end(), is_digit) ||
        std::any_of(cell.begin(), cell.end(), is_letter) || read_numeral(cell) ||
        has_heading(column, is_heading_of_classes))
      return;
    warn(reader_.location(cell),
         in_quotes(cell) + " is not a plain number, so its column is read as classes");
  }

  void take_other_columns() {
    const auto names_rows = [](const std::string& heading) {
      return to_lower(heading) == "id" || to_lower(heading) == "index";
    };
    for (std::size_t column = 0; column < table_.columns(); ++column) {
      if (column == label_ || table_.holds_row_names(column)) continue;
      if (table_.holds_numbers(column) && !has_heading(column, names_rows)) {
        add_coordinate(column);
        continue;
      }
      warn(whole_file(), fmt::format("column {} holds {}, and is left out; workload.label and "
                                     "workload.columns say what each is",
                                     column + 1, table_.holds_numbers(column) ? "ids" : "text"));
    }
    if (coordinates_.empty()) throw InputError(whole_file(), "no column is left for coordinates");
    if (coordinates_.size() > 1 && table_.may_number_rows(coordinates_.front())) {
      warn(whole_file(),
           fmt::format("column {} may only number the rows, but is read as a coordinate; "
                       "workload.columns says which are",
                       coordinates_.front() + 1));
    }
  }

  TextReader& reader_;
  TableReader table_;
  std::vector<std::size_t> coordinates_;
  std::vector<bool> is_coordinate_;  ///< By column.
  std::optional<std::size_t> label_;
};

}  // namespace

void PointColumns::declare(Parameters& keys) {
  keys.add_text(
          "label", label,
          "The input's column of classes, by name or by number from 1; none; or auto: one called "
          "label, class, target or category, or else the last column of text")
      .or_default("auto");
  keys.add("columns", coordinates, "Its columns of coordinates; by default all the others")
      .or_default("[]");
  keys.add("header", has_header,
           "Set this for an input whose header has numbers in it; others are found anyway")
      .or_default("false");
  keys.add_choice("decimal_mark", decimal_mark, {"auto", "point", "comma"},
                  "For an input whose numbers all look like 1,234 or 1.234")
      .or_default("auto");
}

Points read_points(TextReader& reader, const PointColumns& columns) {
  PointReader table(reader, columns);
  table.choose_columns(columns);
  return table.read();
}

Points read_points_like(TextReader& reader, const PointColumns& columns, const Points& others) {
  PointReader table(reader, columns);
  if (!table.match_columns(others)) table.choose_columns(columns);
  return table.read();
}

}  // namespace nearside
