#pragma once

#include <complex>
#include <cstdint>
#include <vector>

namespace nearside {

/// A real or complex matrix in compressed sparse row form. Indices count from 0. An entry may be
/// zero, and entries that share a position add up.
struct SparseMatrix {
  std::uint32_t rows = 0;
  std::uint32_t columns = 0;
  bool is_complex = false;
  std::vector<std::uint64_t> row_start;  ///< One for each row, and the number of entries.
  std::vector<std::uint32_t> column;
  std::vector<double> real;
  std::vector<double> imaginary;  ///< Empty unless it is complex.

  [[nodiscard]] std::uint64_t entries() const { return column.size(); }
  [[nodiscard]] std::uint64_t entries_in(std::uint32_t row) const {
    return row_start[row + 1] - row_start[row];
  }
  [[nodiscard]] std::complex<double> value(std::uint64_t entry) const {
    return {real[entry], is_complex ? imaginary[entry] : 0};
  }
};

/// Rows and columns change places; complex values are not conjugated.
SparseMatrix transposed(const SparseMatrix& matrix);

/// Collects entries in any order. Within a row they keep that order.
class SparseMatrixBuilder {
 public:
  SparseMatrixBuilder(std::uint32_t rows, std::uint32_t columns, bool is_complex);

  void add(std::uint32_t row, std::uint32_t column, std::complex<double> value);
  SparseMatrix build() &&;

 private:
  SparseMatrix matrix_;  ///< With its entries in order of arrival.
  std::vector<std::uint32_t> row_;
};

}  // namespace nearside
