#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "apps/datasets/sparse_matrix.hpp"
#include "platform/core/parameters.hpp"

namespace nearside {

/// Makes square matrices whose values are uniform in [-1, 1).
class MatrixGenerator {
 public:
  explicit MatrixGenerator(std::uint32_t default_entries_per_row)
      : entries_per_row_(default_entries_per_row) {}

  void declare(Parameters& keys);
  /// Throws InputError if there can be no such matrix. `prefix` is that of its keys.
  void check(const Config& config, const std::string& prefix) const;

  [[nodiscard]] std::string name() const;
  [[nodiscard]] std::uint64_t rows() const { return rows_.value_or(recipe().rows); }
  /// Enough rows for a smaller matrix whose pages are like those of the whole one.
  [[nodiscard]] std::uint64_t sample_rows() const;

  /// The matrix, if it had this many rows. Throws ValueError if that is too many to keep.
  [[nodiscard]] SparseMatrix generate(std::uint64_t rows, std::uint64_t seed) const;

 private:
  enum class Shape : std::uint8_t { banded, crankseg_2, shallow_water1, mesh_2048 };

  struct Recipe {
    std::uint64_t rows = 0;
    double entries_per_row = 0;
    double deviation = 0;    ///< Of the entries in a row.
    std::uint32_t band = 0;  ///< For a stencil, the width of its grid.
  };

  [[nodiscard]] Recipe recipe() const;

  Shape shape_ = Shape::banded;
  std::optional<std::uint64_t> rows_;
  std::uint32_t entries_per_row_;
  std::uint32_t band_ = 0;
};

}  // namespace nearside
