#include "apps/datasets/edge_list.hpp"

#include <boost/sort/pdqsort/pdqsort.hpp>
#include <fmt/format.h>
#include <tsl/robin_map.h>

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>
#include <optional>
#include <utility>

#include "apps/datasets/matrix_market.hpp"
#include "platform/text/numbers.hpp"

namespace nearside {
namespace {

void check_is_square(std::uint64_t rows, std::uint64_t columns) {
  if (rows == columns && rows > 0) return;
  throw ValueError(fmt::format("a graph's matrix must be square and not empty, but this is {} x {}",
                               rows, columns));
}

std::array<std::size_t, 2> find_ends(const TextReader& reader, const TableReader& table,
                                     const std::vector<std::string>& names) {
  if (names.size() == 2)
    return {table.column_for(names[0], "workload.columns"),
            table.column_for(names[1], "workload.columns")};
  if (!names.empty())
    throw InputError(Location::named(reader.name()),
                     "workload.columns must name two: the ends of an edge");
  for (const auto& [from, to] :
       {std::pair{"source", "target"}, {"from", "to"}, {"src", "dst"}, {"u", "v"}}) {
    const std::optional<std::size_t> first = table.find_column(from);
    const std::optional<std::size_t> second = table.find_column(to);
    if (first && second) return {*first, *second};
  }
  const std::size_t first = table.first_column();
  const Cells& row = table.first_rows().front();
  // More ids after the two ends leave in doubt which two they are.
  if (first + 2 < row.size() && parse_count(row[first + 2]))
    table.doubt_first_column("workload.columns says which two are the ends");
  return {first, first + 1};
}

/// Two for each edge.
std::vector<std::uint64_t> read_ends(TextReader& reader, const EdgeColumns& wanted) {
  TableReader table(reader, wanted.table);
  const std::array<std::size_t, 2> columns = find_ends(reader, table, wanted.ends);
  const std::size_t last = std::max(columns[0], columns[1]);
  table.note_use(fmt::format("ends in columns {} and {}", columns[0] + 1, columns[1] + 1));
  std::vector<std::uint64_t> ends;
  table.for_each_row([&] {
    const Cells& cells = table.cells();
    if (cells.size() <= last)
      throw InputError(reader.location(), "an edge needs two vertex ids, but this row has one");
    // More numbers than usual may be a list of neighbours, all but one of which would be lost.
    if (cells.size() > table.columns() && read_numeral(cells[table.columns()]))
      table.check_not_ragged();
    // Such as a row of totals.
    if (columns[0] > 0 && table.holds_numbers(0) && !cells[0].empty() && !read_numeral(cells[0]))
      throw InputError(reader.location(cells[0]),
                       in_quotes(cells[0]) + " stands where the other rows have a number");
    for (const std::size_t column : columns)
      ends.push_back(reader.count(cells[column], "a vertex id"));
  });
  return ends;
}

/// Replaces each id with its place among them all, which it gives in ascending order. `numbers` is
/// an empty table by id.
template <class Numbers>
std::vector<std::uint64_t> renumber(std::vector<std::uint64_t>& ends, Numbers numbers) {
  std::vector<std::pair<std::uint64_t, Vertex>> met;  // With their numbers from 0, as they came.
  for (std::uint64_t& id : ends) {
    Vertex& number = numbers[id];
    if (number == 0) {
      met.emplace_back(id, static_cast<Vertex>(met.size()));
      number = static_cast<Vertex>(met.size());
    }
    id = number - 1;
  }
  boost::sort::pdqsort_branchless(met.begin(), met.end(),
                                  [](const auto& a, const auto& b) { return a.first < b.first; });
  std::vector<std::uint64_t> ids(met.size());
  std::vector<Vertex> place_of(met.size());
  for (std::size_t place = 0; place < met.size(); ++place) {
    ids[place] = met[place].first;
    place_of[met[place].second] = static_cast<Vertex>(place);
  }
  for (std::uint64_t& number : ends) number = place_of[number];
  return ids;
}

/// Spreads ids that differ only in their high bits.
struct IdHash {
  std::size_t operator()(std::uint64_t id) const {
    const __uint128_t product = __uint128_t{id} * 0x9E3779B97F4A7C15U;
    return static_cast<std::size_t>(product ^ (product >> 64U));
  }
};

EdgeList graph_of(const TextReader& reader, std::vector<std::uint64_t> ends) {
  const std::uint64_t largest = *std::max_element(ends.begin(), ends.end());
  EdgeList graph;
  // A table of all ids is fastest, where it takes no more memory than the edges do.
  graph.ids = largest < 2 * ends.size()
                  ? renumber(ends, std::vector<Vertex>(largest + 1))
                  : renumber(ends, tsl::robin_map<std::uint64_t, Vertex, IdHash>());
  if (graph.ids.size() >= std::numeric_limits<Vertex>::max()) {
    throw InputError(Location::named(reader.name()), "a graph may have at most 4 billion vertices");
  }
  graph.edges.reserve(ends.size() / 2);
  for (std::size_t i = 0; i < ends.size(); i += 2)
    graph.edges.emplace_back(static_cast<Vertex>(ends[i]), static_cast<Vertex>(ends[i + 1]));
  return graph;
}

EdgeList from_matrix(TextReader& reader) {
  constexpr std::uint32_t most_vertices_without_edges = 1'000'000;
  const SparseMatrix matrix = read_matrix_market(reader, Mirror::no, check_is_square);
  EdgeList graph;
  matrix.for_each_row([&](Vertex row, std::uint64_t entry, std::uint64_t end) {
    for (; entry < end; ++entry) graph.edges.emplace_back(row, matrix.column[entry]);
  });
  if (matrix.listed_rows.empty() || matrix.rows <= most_vertices_without_edges) {
    graph.ids.resize(matrix.rows);
    std::iota(graph.ids.begin(), graph.ids.end(), 1);
    return graph;
  }
  reader.note_dialect("nearly all vertices have no edge, and those are left out");
  std::vector<std::uint64_t> ends;
  for (const auto& [from, to] : graph.edges) ends.insert(ends.end(), {from + 1, to + 1});
  return graph_of(reader, std::move(ends));
}

}  // namespace

void EdgeColumns::declare(Parameters& keys) {
  keys.add("columns", ends, "The input's two columns of vertex ids, by name or by number from 1")
      .or_default("[]");
  table.declare(keys);
}

EdgeList read_edge_list(TextReader& reader, const EdgeColumns& columns) {
  return is_matrix_market(reader) ? from_matrix(reader)
                                  : graph_of(reader, read_ends(reader, columns));
}

}  // namespace nearside
