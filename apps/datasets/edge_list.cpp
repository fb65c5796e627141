#include "apps/datasets/edge_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>
#include <optional>

#include "apps/datasets/matrix_market.hpp"
#include "platform/core/numbers.hpp"
#include "platform/core/table_reader.hpp"

namespace nearside {
namespace {

void check_is_square(std::uint64_t rows, std::uint64_t columns) {
  if (rows == columns && rows > 0) return;
  throw ValueError(fmt::format("a graph's matrix must be square and not empty, but this is {} x {}",
                               rows, columns));
}

EdgeList from_matrix(TextReader& reader) {
  const SparseMatrix matrix = read_matrix_market(reader, Mirror::no, check_is_square);
  EdgeList graph{std::vector<std::uint64_t>(matrix.rows), {}};
  std::iota(graph.ids.begin(), graph.ids.end(), 1);
  for (Vertex row = 0; row < matrix.rows; ++row) {
    for (std::uint64_t entry = matrix.row_start[row]; entry < matrix.row_start[row + 1]; ++entry) {
      graph.edges.emplace_back(row, matrix.column[entry]);
    }
  }
  return graph;
}

/// The columns that a header calls the two ends, if it does.
std::optional<std::array<std::size_t, 2>> named_ends(const TableReader& table) {
  for (const auto& [from, to] :
       {std::pair{"source", "target"}, {"from", "to"}, {"src", "dst"}, {"u", "v"}}) {
    const std::optional<std::size_t> first = table.find_column(from);
    const std::optional<std::size_t> second = table.find_column(to);
    if (first && second) return std::array{*first, *second};
  }
  return std::nullopt;
}

std::vector<std::uint64_t> read_named_ends(TextReader& reader, TableReader& table,
                                           std::array<std::size_t, 2> columns) {
  std::vector<std::uint64_t> ends;
  while (table.next()) {
    // Such as a row of totals.
    const std::string_view first = table.cells().front();
    if (table.holds_numbers(0) && !first.empty() && !read_numeral(first))
      throw InputError(reader.location(first),
                       in_quotes(first) + " stands where the other rows have a number");
    for (const std::size_t column : columns) {
      if (column >= table.cells().size()) table.check_not_ragged();
      ends.push_back(reader.count(table.cells()[column], "a vertex id"));
    }
  }
  return ends;
}

/// A column of ids after the two ends leaves in doubt which two they are.
void doubt_first_end(const TextReader& reader, const TableReader& table, std::size_t first) {
  if (first + 2 >= std::min(table.columns(), table.cells().size()) ||
      !table.may_number_rows(first) || !parse_count(table.cells()[first + 2]))
    return;
  warn(Location::named(reader.name()),
       fmt::format("column {} may only number the rows, but is read as vertices; if it holds none, "
                   "head the three columns id, source and target",
                   first + 1));
}

/// Two for each edge.
std::vector<std::uint64_t> read_ends(TextReader& reader) {
  TableReader table(reader);
  if (const auto columns = named_ends(table); columns && table.columns() > 2)
    return read_named_ends(reader, table, *columns);
  std::size_t first = 0;
  while (first + 2 < table.columns() && table.holds_row_names(first)) ++first;
  std::vector<std::uint64_t> ends;
  std::size_t margin = 0;
  while (table.next()) {
    const std::vector<std::string_view>& cells = table.cells();
    // A sheet whose data starts in a later column.
    while (ends.empty() && cells.size() > first + 2 && cells[first].empty()) margin = ++first;
    if (margin > 0 && margin <= cells.size() && !cells[margin - 1].empty())
      throw InputError(reader.location(), "this row starts in an earlier column than the first");
    if (cells.size() < first + 2)
      throw InputError(reader.location(), "an edge needs two vertex ids, but this row has one");
    // More numbers than usual may be a list of neighbours, all but one of which would be lost.
    if (cells.size() > table.columns() && table.columns() == first + 2 &&
        read_numeral(cells[first + 2]))
      table.check_not_ragged();
    if (ends.empty()) doubt_first_end(reader, table, first);
    ends.push_back(reader.count(cells[first], "a vertex id"));
    ends.push_back(reader.count(cells[first + 1], "a vertex id"));
  }
  return ends;
}

}  // namespace

EdgeList read_edge_list(TextReader& reader) {
  if (is_matrix_market(reader)) return from_matrix(reader);
  const std::vector<std::uint64_t> ends = read_ends(reader);
  EdgeList graph{ends, {}};
  std::sort(graph.ids.begin(), graph.ids.end());
  graph.ids.erase(std::unique(graph.ids.begin(), graph.ids.end()), graph.ids.end());
  graph.ids.shrink_to_fit();
  if (graph.ids.size() >= std::numeric_limits<Vertex>::max()) {
    throw InputError(Location::named(reader.name()), "a graph may have at most 4 billion vertices");
  }
  const auto vertex = [&graph](std::uint64_t id) {
    return static_cast<Vertex>(std::lower_bound(graph.ids.begin(), graph.ids.end(), id) -
                               graph.ids.begin());
  };
  graph.edges.reserve(ends.size() / 2);
  for (std::size_t i = 0; i < ends.size(); i += 2)
    graph.edges.emplace_back(vertex(ends[i]), vertex(ends[i + 1]));
  return graph;
}

}  // namespace nearside
