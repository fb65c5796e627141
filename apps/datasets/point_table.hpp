#pragma once

#include <string>
#include <vector>

#include "apps/datasets/points.hpp"
#include "platform/core/parameters.hpp"
#include "platform/text/table_reader.hpp"

namespace nearside {

/// Which columns of a table hold what. A column is given by its name, or its number from 1.
struct PointColumns {
  std::string label = "auto";
  std::vector<std::string> coordinates;
  TableHints table;

  void declare(Parameters& keys);
};

/// Reads a point from each row of a CSV file, or of any table that TableReader takes.
Points read_points(TextReader& reader, const PointColumns& columns);

/// The same, for points in the space of `others`. The table may have all the columns that theirs
/// had, or just the coordinates. Columns that have their headings may come in any order.
Points read_points_like(TextReader& reader, const PointColumns& columns, const Points& others);

}  // namespace nearside
