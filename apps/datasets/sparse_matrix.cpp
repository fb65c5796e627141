#include "apps/datasets/sparse_matrix.hpp"

#include <cstddef>
#include <numeric>
#include <utility>

namespace nearside {

SparseMatrixBuilder::SparseMatrixBuilder(std::uint32_t rows, std::uint32_t columns,
                                         bool is_complex) {
  matrix_.rows = rows;
  matrix_.columns = columns;
  matrix_.is_complex = is_complex;
}

void SparseMatrixBuilder::add(std::uint32_t row, std::uint32_t column, std::complex<double> value) {
  row_.push_back(row);
  matrix_.column.push_back(column);
  matrix_.real.push_back(value.real());
  if (matrix_.is_complex) matrix_.imaginary.push_back(value.imag());
}

SparseMatrix SparseMatrixBuilder::build() && {
  constexpr std::uint64_t most_rows_for_an_entry = 16;
  std::vector<std::uint32_t>& listed = matrix_.listed_rows;
  const bool is_nearly_empty = matrix_.rows > most_rows_for_an_entry * (row_.size() + 1);
  if (is_nearly_empty) {
    listed = row_;
    std::sort(listed.begin(), listed.end());
    listed.erase(std::unique(listed.begin(), listed.end()), listed.end());
    for (std::uint32_t& row : row_)
      row = static_cast<std::uint32_t>(std::lower_bound(listed.begin(), listed.end(), row) -
                                       listed.begin());
  }
  std::vector<std::uint64_t>& start = matrix_.starts;
  start.assign((is_nearly_empty ? listed.size() : matrix_.rows) + 1, 0);
  for (const std::uint32_t row : row_) ++start[row + 1];
  std::partial_sum(start.begin(), start.end(), start.begin());

  // A counting sort, one array at a time to keep the peak of memory low.
  const auto sort_by_row = [this, &start](auto& values) {
    std::vector<std::uint64_t> next = start;
    auto sorted = values;
    for (std::size_t i = 0; i < values.size(); ++i) sorted[next[row_[i]]++] = values[i];
    values = std::move(sorted);
  };
  sort_by_row(matrix_.column);
  sort_by_row(matrix_.real);
  sort_by_row(matrix_.imaginary);
  return std::move(matrix_);
}

SparseMatrix transposed(const SparseMatrix& matrix) {
  SparseMatrixBuilder builder(matrix.columns, matrix.rows, matrix.is_complex);
  matrix.for_each_row([&](std::uint32_t i, std::uint64_t entry, std::uint64_t end) {
    for (; entry < end; ++entry) builder.add(matrix.column[entry], i, matrix.value(entry));
  });
  return std::move(builder).build();
}

}  // namespace nearside
