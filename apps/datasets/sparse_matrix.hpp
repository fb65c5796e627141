#pragma once

#include <algorithm>
#include <complex>
#include <cstdint>
#include <vector>

namespace nearside {

/// A view of where each row's entries begin.
class RowStarts {
 public:
  /// From one for each row, and the number of entries.
  RowStarts(const std::vector<std::uint64_t>& starts)  // NOLINT(google-explicit-constructor)
      : starts_(&starts), rows_(static_cast<std::uint32_t>(starts.size() - 1)) {}
  /// From one for each of the `listed` rows, the others being empty.
  RowStarts(const std::vector<std::uint64_t>& starts, const std::vector<std::uint32_t>& listed,
            std::uint32_t rows)
      : starts_(&starts), listed_(starts.size() > rows ? nullptr : &listed), rows_(rows) {}

  [[nodiscard]] std::uint32_t rows() const { return rows_; }
  /// Of the row after the last, it is the number of entries.
  std::uint64_t operator[](std::uint32_t row) const {
    if (listed_ == nullptr) return (*starts_)[row];
    return (*starts_)[std::lower_bound(listed_->begin(), listed_->end(), row) - listed_->begin()];
  }

 private:
  const std::vector<std::uint64_t>* starts_;
  const std::vector<std::uint32_t>* listed_ = nullptr;
  std::uint32_t rows_;
};

/// A real or complex matrix in compressed sparse row form. Indices count from 0. An entry may be
/// zero, and entries that share a position add up.
struct SparseMatrix {
  std::uint32_t rows = 0;
  std::uint32_t columns = 0;
  bool is_complex = false;
  std::vector<std::uint64_t>
      starts;  ///< One for each row, or listed row, and the number of entries.
  std::vector<std::uint32_t> column;
  std::vector<double> real;
  std::vector<double> imaginary;  ///< Empty unless it is complex.

  /// If nearly all rows are empty, the others in ascending order, so that memory follows the
  /// entries.
  std::vector<std::uint32_t> listed_rows = {};  // NOLINT(readability-redundant-member-init)

  [[nodiscard]] RowStarts row_starts() const { return {starts, listed_rows, rows}; }
  [[nodiscard]] std::uint64_t start_of(std::uint32_t row) const { return row_starts()[row]; }
  /// Calls `visit(row, first_entry, end_entry)` in order, at least for each row that has entries.
  template <class Visit>
  void for_each_row(Visit visit) const {
    for (std::uint32_t each = 0; each + 1 < starts.size(); ++each)
      visit(listed_rows.empty() ? each : listed_rows[each], starts[each], starts[each + 1]);
  }
  [[nodiscard]] std::uint64_t entries() const { return column.size(); }
  [[nodiscard]] std::uint64_t entries_in(std::uint32_t row) const {
    return start_of(row + 1) - start_of(row);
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
