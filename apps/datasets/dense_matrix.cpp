#include "apps/datasets/dense_matrix.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "apps/datasets/matrix_market.hpp"
#include "platform/core/random.hpp"
#include "platform/text/numbers.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

void check_dense_size(std::uint64_t rows, std::uint64_t columns) {
  constexpr std::uint64_t most_elements = std::uint64_t{8192} * 8192;
  if (rows * columns == 0 || rows * columns > most_elements) {
    throw ValueError(fmt::format("a dense matrix must have 1 to {} elements, but this is {} x {}",
                                 most_elements, rows, columns));
  }
}

DenseMatrix matrix_of_zeros(std::uint64_t rows, std::uint64_t columns) {
  check_dense_size(rows, columns);
  return {static_cast<std::uint32_t>(rows), static_cast<std::uint32_t>(columns),
          std::vector<Complex>(rows * columns)};
}

DenseMatrix filled_in(const SparseMatrix& sparse) {
  DenseMatrix dense = matrix_of_zeros(sparse.rows, sparse.columns);
  sparse.for_each_row([&](std::uint64_t row, std::uint64_t entry, std::uint64_t end) {
    for (; entry < end; ++entry)
      dense.elements[(row * dense.columns) + sparse.column[entry]] += sparse.value(entry);
  });
  return dense;
}

/// The cells of a line of complex numbers, without their brackets. A comment has none.
std::vector<std::string_view> complex_cells(std::string_view line) {
  constexpr std::string_view between = " \t,;|()\"";
  std::vector<std::string_view> cells;
  if (starts_with(trim(line), "#")) return cells;
  for (std::size_t start = line.find_first_not_of(between); start != std::string_view::npos;) {
    const std::size_t end = line.find_first_of(between, start);
    cells.push_back(line.substr(start, end - start));
    start = line.find_first_not_of(between, end);
  }
  return cells;
}

/// Reads 1+2j, 1-2i, 2j or 1, and the 1+-2j of older NumPy.
std::optional<Complex> parse_complex(std::string_view cell) {
  if (std::string_view("ijIJ").find(cell.back()) == std::string_view::npos) return parse_real(cell);
  cell.remove_suffix(1);
  if (const auto alone = parse_real(cell)) return Complex(0, *alone);
  const std::size_t length = number_length(cell);
  std::string_view rest = cell.substr(length);
  if (starts_with(rest, "+-")) rest.remove_prefix(1);
  const auto real = parse_real(cell.substr(0, length));
  const auto imaginary = parse_real(rest);
  if (!real || !imaginary || (rest[0] != '+' && rest[0] != '-')) return std::nullopt;
  return Complex(*real, *imaginary);
}

/// Whether a line near the start is all numbers, and some of them complex.
bool is_complex_table(TextReader& reader) {
  constexpr std::size_t lines_to_search = 20;
  const std::vector<std::string> lines = reader.look_ahead(lines_to_search);
  return std::any_of(lines.begin(), lines.end(), [](const std::string& line) {
    const std::vector<std::string_view> cells = complex_cells(line);
    return std::all_of(cells.begin(), cells.end(), parse_complex) &&
           !std::all_of(cells.begin(), cells.end(), parse_real);
  });
}

DenseMatrix read_complex_table(TextReader& reader) {
  std::vector<Complex> elements;
  std::size_t columns = 0;
  while (reader.next()) {
    const std::vector<std::string_view> cells = complex_cells(reader.plain_line());
    if (cells.empty()) continue;
    if (columns == 0) columns = cells.size();
    if (cells.size() != columns) {
      throw InputError(reader.location(), fmt::format("this row has {}, but the first has {}",
                                                      counted(cells.size(), "number"), columns));
    }
    for (const std::string_view cell : cells) {
      const std::optional<Complex> element = parse_complex(cell);
      if (!element) {
        throw InputError(reader.location(cell),
                         "expected a finite complex number such as 1.5-2j, not " + in_quotes(cell));
      }
      elements.push_back(*element);
    }
  }
  DenseMatrix matrix = matrix_of_zeros(columns == 0 ? 0 : elements.size() / columns, columns);
  matrix.elements = std::move(elements);
  return matrix;
}

}  // namespace

DenseMatrix read_dense_matrix(TextReader& reader, const PointColumns& columns) {
  try {
    if (is_matrix_market(reader))
      return filled_in(read_matrix_market(reader, Mirror::yes, check_dense_size));
    if (is_complex_table(reader)) return read_complex_table(reader);
    const Points table = read_points(reader, columns);
    DenseMatrix matrix = matrix_of_zeros(table.count(), table.dimensions);
    matrix.elements.assign(table.coordinates.begin(), table.coordinates.end());
    return matrix;
  } catch (const ValueError& error) {
    throw InputError(Location::named(reader.name()), error.what());
  }
}

DenseMatrix random_dense_matrix(std::uint32_t rows, std::uint32_t columns, std::uint64_t seed) {
  DenseMatrix matrix = matrix_of_zeros(rows, columns);
  Random random(seed);
  for (Complex& element : matrix.elements) {
    element.real((2 * random.fraction()) - 1);
    element.imag((2 * random.fraction()) - 1);
  }
  return matrix;
}

}  // namespace nearside
