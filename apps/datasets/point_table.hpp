#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "apps/datasets/points.hpp"
#include "platform/core/parameters.hpp"
#include "platform/core/text_reader.hpp"

namespace nearside {

/// Which columns of a table hold what. A column is given by its name, or its number from 1.
struct PointColumns {
  enum class DecimalMark : std::uint8_t { automatic, point, comma };

  std::string label = "auto";
  std::vector<std::string> coordinates;
  DecimalMark decimal_mark = DecimalMark::automatic;
  bool has_header = false;

  void declare(Parameters& keys);
};

/// Reads a point from each row of a CSV file, or of any table that TableReader takes.
Points read_points(TextReader& reader, const PointColumns& columns);

/// The same, for points in the space of `others`. The table may have all the columns that theirs
/// had, or just the coordinates. Columns that have their headings may come in any order.
Points read_points_like(TextReader& reader, const PointColumns& columns, const Points& others);

}  // namespace nearside
