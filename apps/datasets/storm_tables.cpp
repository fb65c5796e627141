#include "apps/datasets/storm_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "apps/datasets/hurdat.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

/// By the first word of its heading, as in "Latitude (deg)" or "lat_dd".
std::optional<std::size_t> column_called(const TableReader& table,
                                         const std::vector<std::string>& words) {
  for (std::size_t column = 0; column < table.columns(); ++column) {
    for (const std::string& heading : table.headings(column)) {
      const std::string word(heading.begin(),
                             std::find_if_not(heading.begin(), heading.end(), is_letter));
      if (std::find(words.begin(), words.end(), to_lower(word)) != words.end()) return column;
    }
  }
  return std::nullopt;
}

std::array<std::size_t, 2> place_columns(const TableReader& table,
                                         const std::vector<std::string>& names,
                                         const Location& file) {
  if (names.size() == 2)
    return {table.column_for(names[0], "workload.columns"),
            table.column_for(names[1], "workload.columns")};
  if (!names.empty())
    throw InputError(file, "workload.columns must name two: the latitude and the longitude");
  auto latitude = column_called(table, {"lat", "latitude"});
  auto longitude = column_called(table, {"lon", "long", "lng", "longitude"});
  if (!latitude) latitude = table.find_column("y");
  if (!longitude) longitude = table.find_column("x");
  if (latitude && longitude) return {*latitude, *longitude};
  std::vector<std::size_t> numeric;
  for (std::size_t column = table.first_column(); column < table.columns(); ++column) {
    if (table.holds_numbers(column)) numeric.push_back(column);
  }
  if (numeric.size() == 2) return {numeric[0], numeric[1]};
  throw InputError(file,
                   "it is not HURDAT, and has no columns called latitude and longitude; name "
                   "them in workload.columns");
}

}  // namespace

Storms read_storms(TextReader& reader, const std::vector<std::string>& columns, TableHints hints) {
  const Location file = Location::named(reader.name());
  std::optional<Storms> storms = columns.empty() ? read_hurdat(reader) : std::nullopt;
  if (!storms) {
    hints.unit_letters = "NSEWnsew \u00b0";
    TableReader table(reader, hints);
    const std::array<std::size_t, 2> place = place_columns(table, columns, file);
    const std::size_t latitude = place[0];
    const std::size_t longitude = place[1];
    table.note_use(fmt::format("latitudes in column {}, longitudes in column {}", latitude + 1,
                               longitude + 1));
    storms.emplace();
    table.for_each_row([&] {
      if (table.cells().size() <= std::max(latitude, longitude) ||
          table.cells().size() > table.columns())
        table.check_not_ragged();
      storms->fixes.push_back({read_degrees(reader, table.cells()[latitude], "NS"),
                               read_degrees(reader, table.cells()[longitude], "EW"), 0, 0, 0, 0});
    });
  }
  if (storms->fixes.empty()) throw InputError(file, "the file has no positions");
  return std::move(*storms);
}

}  // namespace nearside
