#include "apps/datasets/point_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "apps/datasets/name_numbers.hpp"
#include "platform/text/numbers.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

class PointReader {
 public:
  PointReader(TextReader& reader, const PointColumns& wanted)
      : reader_(reader), table_(reader, wanted.table), is_coordinate_(table_.columns()) {}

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
    if (table_.columns() - table_.first_column() != others.dimensions) return false;
    take_other_columns();
    return true;
  }

  Points read() {
    Points points{static_cast<std::uint32_t>(coordinates_.size()), {}, {}, {}, {}};
    NameNumbers classes;
    table_.for_each_row([&] {
      table_.check_not_ragged();
      for (const std::size_t column : coordinates_)
        points.coordinates.push_back(reader_.real(table_.cells()[column]));
      if (!label_) return;
      if (classes.count() == 0) doubt_label(*label_);
      points.class_of.push_back(classes.number_of(table_.text(*label_)));
    });
    points.classes = std::move(classes).names();
    std::vector<std::string> numbers;
    for (const std::size_t column : coordinates_) {
      numbers.push_back(std::to_string(column + 1));
      if (!table_.headings(column).empty())
        points.axis_names.push_back(table_.headings(column).back());
    }
    const bool are_a_run = numbers.size() > 2 &&
                           std::is_sorted(coordinates_.begin(), coordinates_.end()) &&
                           coordinates_.back() - coordinates_.front() + 1 == numbers.size();
    table_.note_use(fmt::format(
        "coordinates in {} {}{}", numbers.size() == 1 ? "column" : "columns",
        are_a_run ? numbers.front() + " to " + numbers.back() : list_in_words(numbers, "and"),
        label_ ? fmt::format(", classes in column {}", *label_ + 1) : ""));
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
    for (std::size_t column = table_.first_column(); column < table_.columns(); ++column) {
      if (is_coordinate_[column]) continue;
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
    for (std::size_t column = table_.first_column(); column < table_.columns(); ++column) {
      if (column == label_) continue;
      if (table_.holds_numbers(column) && !has_heading(column, names_rows)) {
        add_coordinate(column);
        continue;
      }
      warn(whole_file(), fmt::format("column {} holds {}, and is left out; workload.label and "
                                     "workload.columns say what each is",
                                     column + 1, table_.holds_numbers(column) ? "ids" : "text"));
    }
    if (coordinates_.empty()) throw InputError(whole_file(), "no column is left for coordinates");
    if (coordinates_.size() > 1 && coordinates_.front() == table_.first_column())
      table_.doubt_first_column("workload.columns says which are the coordinates");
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
  table.declare(keys);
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
